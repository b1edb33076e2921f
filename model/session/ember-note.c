#include "model/session/ember-note.h"

#include "model/base/ember-text.h"
#include "model/tree/ember-query.h"

static void
free_note(gpointer data)
{
  EmberNote *note = data;

  g_strfreev(note->path);
  g_free(note->text);
  g_free(note);
}

static EmberNote *
new_note(const char *const *path, const char *text)
{
  return g_memdup2(&(EmberNote){g_strdupv((GStrv)path), g_strdup(text)}, sizeof(EmberNote));
}

GPtrArray *
ember_notes_new(void)
{
  return g_ptr_array_new_with_free_func(free_note);
}

GPtrArray *
ember_notes_copy(const GPtrArray *notes)
{
  GPtrArray *copy = ember_notes_new();

  for (guint i = 0; i < notes->len; i++) {
    const EmberNote *note = notes->pdata[i];

    g_ptr_array_add(copy, new_note((const char *const *)note->path, note->text));
  }
  return copy;
}

static gboolean
is_at(gconstpointer note, gconstpointer path)
{
  return g_strv_equal((const char *const *)((const EmberNote *)note)->path, path);
}

gboolean
ember_notes_equal(const GPtrArray *a, const GPtrArray *b)
{
  for (guint i = 0; a->len == b->len && i < a->len; i++) {
    const EmberNote *x = a->pdata[i], *y = b->pdata[i];

    if (!is_at(x, y->path) || !g_str_equal(x->text, y->text))
      return FALSE;
  }
  return a->len == b->len;
}

const EmberNote *
ember_notes_find(const GPtrArray *notes, const char *const *path)
{
  guint index;

  return g_ptr_array_find_with_equal_func((GPtrArray *)notes, path, is_at, &index)
             ? notes->pdata[index]
             : NULL;
}

/* Notes also come from files that others wrote, and go to terminals. */
static char *
clean_text(const char *text)
{
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

  for (GStrv line = lines; *line; line++) {
    g_autofree char *raw = g_strchomp(*line);

    *line = ember_text_sanitize(ember_text(raw));
  }
  return g_strstrip(g_strjoinv("\n", lines));
}

void
ember_notes_set(GPtrArray *notes, const char *const *path, const char *text)
{
  g_autofree char *clean = clean_text(text ? text : "");
  guint index;

  if (!g_ptr_array_find_with_equal_func(notes, path, is_at, &index)) {
    if (*clean)
      g_ptr_array_add(notes, new_note(path, clean));
  } else if (*clean) {
    EmberNote *note = notes->pdata[index];

    g_free(note->text);
    note->text = g_steal_pointer(&clean);
  } else {
    g_ptr_array_remove_index(notes, index);
  }
}

void
ember_notes_merge(GPtrArray *notes, const GPtrArray *others)
{
  for (guint i = 0; i < others->len; i++) {
    const EmberNote *other = others->pdata[i];
    const char *const *path = (const char *const *)other->path;
    const EmberNote *own = ember_notes_find(notes, path);

    if (!own || strstr(other->text, own->text)) {
      ember_notes_set(notes, path, other->text);
    } else if (!strstr(own->text, other->text)) {
      g_autofree char *both = g_strconcat(own->text, "\n", other->text, NULL);

      ember_notes_set(notes, path, both);
    }
  }
}

static const char *
find_text(const GPtrArray *notes, GStrv path)
{
  const EmberNote *note = ember_notes_find(notes, (const char *const *)path);

  return note ? note->text : NULL;
}

void
ember_notes_rebase(GPtrArray *notes, const GPtrArray *before, const GPtrArray *after)
{
  g_autoptr(GPtrArray) changed = g_ptr_array_new();

  for (guint i = 0; i < before->len; i++) {
    const EmberNote *old = before->pdata[i];

    if (g_strcmp0(find_text(notes, old->path), old->text) == 0)
      ember_notes_set(notes, (const char *const *)old->path, find_text(after, old->path));
  }
  for (guint i = 0; i < after->len; i++) {
    EmberNote *note = after->pdata[i];

    if (g_strcmp0(find_text(before, note->path), note->text) != 0)
      g_ptr_array_add(changed, note);
  }
  ember_notes_merge(notes, changed);
}

char *
ember_note_dup_name(const EmberNote *self)
{
  const char *key = self->path[g_strv_length(self->path) - 1];
  const char *last = strrchr(key, '`');
  const char *first = strchr(key, '`');

  /* An identity has two backticks. A name such as "libc`read" has one. */
  return g_strndup(key, first != last && first > key ? (gsize)(first - key) : strlen(key));
}

char *
ember_note_to_string(const EmberNote *self)
{
  g_autofree char *path = ember_path_to_string((const char *const *)self->path);
  GString *string = g_string_new(path);

  g_string_replace(string, "=", "\\=", 0);
  g_string_append_printf(string, "=%s", self->text);
  return g_string_free(string, FALSE);
}

gboolean
ember_notes_read(GPtrArray *notes, const char *string)
{
  g_autoptr(GString) spelt = g_string_new(NULL);
  const char *c = string;

  for (; *c && *c != '='; c++) {
    if (*c == '\\' && c[1] == '\\')
      g_string_append_c(spelt, *c++);
    else if (*c == '\\' && c[1] == '=')
      c++;
    g_string_append_c(spelt, *c);
  }
  if (!*c || spelt->len == 0)
    return FALSE;

  g_autofree char *clean = ember_text_sanitize(ember_text(spelt->str));
  g_auto(GStrv) path = ember_path_from_string(clean);
  ember_notes_set(notes, (const char *const *)path, c + 1);
  return TRUE;
}
