/* Turns the labels of pprof's samples into threads, so that views can filter on them. */
#include "parsers/formats/pprof/ember-pprof-private.h"

#include <glib/gi18n.h>

/* A label with more values than this is an id, such as a span's, and would bury the others. */
#define MOST_VALUES 1000

enum {
  LABEL_KEY = 1,
  LABEL_TEXT,
  LABEL_NUMBER,
  LABEL_UNIT,
  LABEL_N_FIELDS
};

typedef enum {
  ROLE_PLAIN,
  ROLE_THREAD, /* its name or id */
  ROLE_TID,
  ROLE_PROCESS,
  ROLE_PID,
  ROLE_TIME,
  ROLE_BASE, /* marks the earlier profile of a difference */
  ROLE_IGNORED,
} Role;

typedef struct {
  Role role;
  GHashTable *values; /* hashes of those seen so far */
} Key;

struct _EmberPprofLabels {
  EmberPprof *pprof;
  GHashTable *keys;     /* string index → Key */
  gboolean has_threads; /* some key is more than a mark */
};

/* What one sample's labels say. */
typedef struct {
  EmberText thread;
  EmberText process;
  gint64 pid;
  gint64 tid;
  GPtrArray *others; /* of "key=value" */
} LabelSet;

static Role
find_role(EmberText key)
{
  static const struct {
    const char *key;
    Role role;
  } roles[] = {
      {"thread", ROLE_THREAD},
      {"threadname", ROLE_THREAD},
      {"threadcomm", ROLE_THREAD},
      {"tid", ROLE_TID},
      {"threadid", ROLE_TID},
      {"process", ROLE_PROCESS},
      {"processname", ROLE_PROCESS},
      {"comm", ROLE_PROCESS},
      {"pid", ROLE_PID},
      {"processid", ROLE_PID},
      {"processpid", ROLE_PID},
      {"pprof::base", ROLE_BASE},
      {"timestampns", ROLE_TIME},
      {"endtimestampns", ROLE_TIME},
  };
  g_autoptr(GString) plain = g_string_new(NULL);

  /* Writers spell them "thread id", "thread_id", "thread.id" and "threadId". */
  for (gsize i = 0; i < key.length; i++)
    if (!strchr(" _.-", key.data[i]))
      g_string_append_c(plain, g_ascii_tolower(key.data[i]));
  for (gsize i = 0; i < G_N_ELEMENTS(roles); i++)
    if (g_str_equal(plain->str, roles[i].key))
      return roles[i].role;
  return ROLE_PLAIN;
}

static void
free_key(gpointer data)
{
  Key *key = data;
  g_hash_table_unref(key->values);
  g_free(key);
}

static gboolean
next_label(EmberCursor *sample, guint64 *label)
{
  EmberProtobufField field;

  while (ember_protobuf_next(sample, &field))
    if (field.number == PPROF_SAMPLE_LABEL &&
        ember_protobuf_read_numbers(field.bytes, label, LABEL_N_FIELDS))
      return TRUE;
  return FALSE;
}

static void
survey_label(EmberPprofLabels *self, const guint64 *label)
{
  Key *key = g_hash_table_lookup(self->keys, GUINT_TO_POINTER(label[LABEL_KEY]));

  if (!key) {
    if (!ember_profile_builder_charge(self->pprof->builder, 256))
      return;
    key = g_new(Key, 1);
    key->role = find_role(ember_pprof_string(self->pprof, label[LABEL_KEY]));
    self->has_threads |= key->role != ROLE_BASE;
    key->values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(self->keys, GUINT_TO_POINTER(label[LABEL_KEY]), key);
  }
  if (key->role != ROLE_PLAIN)
    return;

  g_hash_table_add(key->values, GSIZE_TO_POINTER(label[LABEL_TEXT] ^ label[LABEL_NUMBER]));
  if (g_hash_table_size(key->values) > MOST_VALUES) {
    g_autofree char *name = ember_text_sanitize(ember_pprof_string(self->pprof, label[LABEL_KEY]));
    ember_profile_builder_warn(
        self->pprof->builder, 0,
        _("The label “%s” has too many values to filter on and was left out."), name);
    key->role = ROLE_IGNORED;
  }
}

EmberPprofLabels *
ember_pprof_labels_new(EmberPprof *pprof)
{
  EmberPprofLabels *self = g_new0(EmberPprofLabels, 1);
  EmberCursor profile = ember_cursor(pprof->content);
  EmberProtobufField field;
  guint64 label[LABEL_N_FIELDS];

  self->pprof = pprof;
  self->keys = g_hash_table_new_full(NULL, NULL, NULL, free_key);
  while (ember_protobuf_next(&profile, &field)) {
    EmberCursor sample = ember_cursor(field.bytes);
    while (field.number == PPROF_SAMPLE && next_label(&sample, label))
      survey_label(self, label);
  }
  return self;
}

void
ember_pprof_labels_free(EmberPprofLabels *self)
{
  g_hash_table_unref(self->keys);
  g_free(self);
}

static char *
describe_label(EmberPprof *pprof, const guint64 *label)
{
  EmberText key = ember_pprof_string(pprof, label[LABEL_KEY]);
  EmberText text = ember_pprof_string(pprof, label[LABEL_TEXT]);
  EmberText unit = ember_pprof_string(pprof, label[LABEL_UNIT]);
  GString *description = g_string_new_len(key.data, key.length);

  g_string_append_c(description, '=');
  if (label[LABEL_TEXT])
    g_string_append_len(description, text.data, text.length);
  else
    g_string_append_printf(description, "%" G_GINT64_FORMAT, (gint64)label[LABEL_NUMBER]);
  if (unit.length && !ember_text_equal(unit, key))
    g_string_append_len(g_string_append_c(description, ' '), unit.data, unit.length);
  return g_string_free(description, FALSE);
}

static void
apply_label(EmberPprofLabels *self, const guint64 *label, LabelSet *set, EmberPprofMarks *marks)
{
  const Key *key = g_hash_table_lookup(self->keys, GUINT_TO_POINTER(label[LABEL_KEY]));
  Role role = key ? key->role : ROLE_IGNORED;
  EmberText text = ember_pprof_string(self->pprof, label[LABEL_TEXT]);
  gint64 number = label[LABEL_NUMBER];
  gboolean is_number = text.length == 0 || ember_text_to_int64(text, &number);

  if (role == ROLE_THREAD && text.length)
    set->thread = text;
  else if ((role == ROLE_THREAD || role == ROLE_TID) && is_number)
    set->tid = number;
  else if (role == ROLE_PROCESS && text.length)
    set->process = text;
  else if ((role == ROLE_PROCESS || role == ROLE_PID) && is_number)
    set->pid = number;
  else if (role == ROLE_TIME && is_number)
    marks->time = number;
  else if (role == ROLE_BASE)
    marks->is_base = ember_text_is(text, "true");
  else if (role != ROLE_IGNORED && ember_profile_builder_charge(self->pprof->builder, 16))
    g_ptr_array_add(set->others, describe_label(self->pprof, label));
}

static int
compare_strings(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static EmberThreadId
add_thread(EmberProfileBuilder *builder, LabelSet *set)
{
  EmberText own_name = set->thread.length ? set->thread : set->process;
  gboolean is_real = own_name.length || set->pid != EMBER_UNKNOWN || set->tid != EMBER_UNKNOWN;
  g_autoptr(GString) name = g_string_new_len(own_name.data, own_name.length);

  g_ptr_array_sort(set->others, compare_strings);
  g_ptr_array_add(set->others, NULL);
  g_autofree char *others = g_strjoinv(", ", (char **)set->others->pdata);

  if (!is_real) {
    g_string_assign(name, *others ? others : _("No labels"));
  } else if (*others) {
    /* Entries that share an id would be listed as one thread, so the id moves into the name. */
    if (set->tid != EMBER_UNKNOWN)
      g_string_append_printf(name, "%s%" G_GINT64_FORMAT, name->len ? " " : "", set->tid);
    g_string_append_printf(name, "%s{%s}", name->len ? " " : "", others);
    set->tid = EMBER_UNKNOWN;
  }

  EmberThreadId thread =
      ember_profile_builder_thread(builder, (EmberText){name->str, name->len}, set->pid, set->tid);
  if (!is_real)
    ember_profile_builder_set_thread_origin(builder, thread, EMBER_THREAD_LABELS);
  if (set->process.length)
    ember_profile_builder_name_process(builder, thread, set->process);
  return thread;
}

EmberThreadId
ember_pprof_labels_find(EmberPprofLabels *self, EmberText sample, EmberPprofMarks *marks)
{
  *marks = (EmberPprofMarks){EMBER_UNKNOWN, FALSE};
  if (g_hash_table_size(self->keys) == 0)
    return EMBER_NONE;

  g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
  LabelSet set = {.pid = EMBER_UNKNOWN, .tid = EMBER_UNKNOWN, .others = others};
  EmberCursor cursor = ember_cursor(sample);
  guint64 label[LABEL_N_FIELDS];

  while (next_label(&cursor, label))
    apply_label(self, label, &set, marks);
  return self->has_threads ? add_thread(self->pprof->builder, &set) : EMBER_NONE;
}
