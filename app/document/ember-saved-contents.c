#include "app/document/ember-saved-contents.h"

#include "model/session/ember-note.h"

#include <glib/gi18n.h>

/* Enough for every label key of any usual profile: one of them may be what must not be sent. */
#define MOST_NAMED 40
#define LONGEST_NAME 60

/* Different names, of which the first few are spelt out. */
typedef struct {
  GHashTable *seen;
  GString *text;
} Names;

static Names
new_names(void)
{
  return (Names){g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL)};
}

static void
add_name(Names *self, const char *name)
{
  if (!*name || !g_hash_table_add(self->seen, (gpointer)name) ||
      g_hash_table_size(self->seen) > MOST_NAMED)
    return;

  g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_NAME));
  g_string_append_printf(self->text, "%s%s%s", self->text->len ? C_("list", ", ") : "", start,
                         name[strlen(start)] ? "…" : "");
}

/* Frees them. */
static char *
finish_names(Names *self)
{
  guint count = g_hash_table_size(self->seen);
  guint n_more = count - MIN(count, MOST_NAMED);
  g_autofree char *text = g_string_free(self->text, FALSE);

  g_hash_table_unref(self->seen);
  if (n_more > 0)
    return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n_more), text, n_more);
  return g_strdup(count ? text : C_("contents", "None"));
}

static void
add_metrics(Names *names, const EmberProfile *profile)
{
  for (guint i = 0; i < profile->n_metrics; i++)
    add_name(names, profile->metrics[i].name);
}

static void
add_keys(Names *names, const EmberProfile *profile)
{
  for (EmberLabelId id = 1; id < profile->n_labels; id++)
    add_name(names, profile->labels[id].name);
}

static void
add_markers(Names *names, const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_markers; i++)
    add_name(names, profile->markers[i].name);
  for (guint32 i = 0; i < profile->n_counters; i++)
    add_name(names, profile->counters[i].name);
}

/* The first path with a folder is the example. */
static void
add_path(GHashTable *paths, const char *path, const char **example)
{
  if (*path && g_hash_table_add(paths, (gpointer)path) &&
      (!*example || (**example != '/' && *path == '/') ||
       (!strchr(*example, '/') && strchr(path, '/'))))
    *example = path;
}

static char *
describe_code(const EmberProfile *const *profiles)
{
  g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
  const char *example = NULL;

  for (; *profiles; profiles++) {
    const EmberProfile *profile = *profiles;

    for (EmberFunctionId id = 1; id < profile->n_functions; id++)
      if (!profile->functions[id].is_row) {
        add_path(paths, profile->functions[id].file, &example);
        add_path(paths, profile->functions[id].module, &example);
      }
    for (guint32 i = 0; i < profile->n_files; i++)
      add_path(paths, profile->files[i], &example);
    for (guint32 i = 0; i < profile->n_mappings; i++)
      add_path(paths, profile->mappings[i].path, &example);
  }
  if (!example)
    return g_strdup(_("The names of functions"));

  g_autofree char *start =
      g_utf8_substring(example, 0, MIN(g_utf8_strlen(example, -1), 2 * LONGEST_NAME));
  /* Translators: %s is a path. */
  return g_strdup_printf(_("The names of functions, and the paths of their modules and source "
                           "files, such as %s"),
                         start);
}

/* Takes `text`. */
static void
add_row(GStrvBuilder *rows, const char *heading, char *text)
{
  g_strv_builder_add_many(rows, heading, text, NULL);
  g_free(text);
}

static char *
list_names(const EmberProfile *const *profiles, void (*add)(Names *, const EmberProfile *))
{
  Names names = new_names();

  for (; *profiles; profiles++)
    add(&names, *profiles);
  return finish_names(&names);
}

static char *
describe_samples(const char *name)
{
  /* Translators: %s is a file's name. */
  return g_strdup_printf(_("All of “%s”, with the names of its threads and any warnings"), name);
}

GStrv
ember_saved_list_contents(const EmberProfile *profile, const EmberSaved *saved,
                          const GPtrArray *notes)
{
  const EmberProfile *profiles[] = {profile, saved->baseline, NULL};
  g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
  g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_free);
  Names noted = new_names();

  add_row(rows, C_("contents", "Samples"), describe_samples(saved->name));
  add_row(rows, C_("contents", "Baseline"),
          saved->baseline ? describe_samples(saved->baseline_name)
                          : g_strdup(C_("contents", "None")));
  add_row(rows, C_("contents", "Metrics"), list_names(profiles, add_metrics));
  add_row(rows, C_("contents", "Labels and their values"), list_names(profiles, add_keys));
  add_row(rows, C_("contents", "Markers and counters"), list_names(profiles, add_markers));
  add_row(rows, C_("contents", "Code"), describe_code(profiles));
  for (guint i = 0; i < notes->len; i++) {
    g_ptr_array_add(frames, ember_note_dup_name(notes->pdata[i]));
    add_name(&noted, frames->pdata[i]);
  }
  add_row(rows, C_("contents", "Notes on frames"), finish_names(&noted));
  return g_strv_builder_end(rows);
}
