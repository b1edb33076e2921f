/* The labels of pprof's samples. Some keys also name the thread or give the time. */
#include "parsers/formats/pprof/ember-pprof-private.h"

enum {
  LABEL_KEY = 1,
  LABEL_TEXT,
  LABEL_NUMBER,
  LABEL_UNIT,
  LABEL_N_FIELDS
};

typedef enum {
  ROLE_PLAIN = 1,
  ROLE_THREAD, /* its name or id */
  ROLE_TID,
  ROLE_PROCESS,
  ROLE_PID,
  ROLE_TIME,
  ROLE_DURATION,
  ROLE_BASE, /* marks the earlier profile of a difference */
} Role;

struct _EmberPprofLabels {
  EmberPprof *pprof;
  GHashTable *roles; /* string index → Role */
  GArray *ids;       /* of EmberLabelId: scratch */
};

typedef struct {
  EmberText name;
  EmberText process;
  gint64 pid;
  gint64 tid;
} Thread;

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
      {"emberscope::duration", ROLE_DURATION},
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

static Role
get_role(EmberPprofLabels *self, guint64 key)
{
  Role role = GPOINTER_TO_UINT(g_hash_table_lookup(self->roles, GSIZE_TO_POINTER(key)));

  if (!role && ember_profile_builder_charge(self->pprof->builder, 64)) {
    role = find_role(ember_pprof_string(self->pprof, key));
    g_hash_table_insert(self->roles, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(role));
  }
  return role;
}

EmberPprofLabels *
ember_pprof_labels_new(EmberPprof *pprof)
{
  EmberPprofLabels *self = g_new(EmberPprofLabels, 1);

  *self = (EmberPprofLabels){pprof, g_hash_table_new(NULL, NULL),
                             g_array_new(FALSE, FALSE, sizeof(EmberLabelId))};
  return self;
}

void
ember_pprof_labels_free(EmberPprofLabels *self)
{
  g_hash_table_unref(self->roles);
  g_array_unref(self->ids);
  g_free(self);
}

/* As in pprof, one with neither text, number nor unit is none. */
static void
keep_label(EmberPprofLabels *self, const guint64 *label, EmberText text, gboolean names_thread)
{
  EmberPprof *pprof = self->pprof;
  EmberText key = ember_pprof_string(pprof, label[LABEL_KEY]);
  EmberLabelId id = 0;

  /* The thread gives its samples these two. */
  if (names_thread &&
      (ember_text_is(key, EMBER_KEY_THREAD) || ember_text_is(key, EMBER_KEY_PROCESS)))
    return;
  if (text.length)
    id = ember_profile_builder_label(pprof->builder, key, text);
  else if (label[LABEL_NUMBER] || label[LABEL_UNIT])
    id = ember_profile_builder_number_label(pprof->builder, key, (gint64)label[LABEL_NUMBER],
                                            ember_pprof_string(pprof, label[LABEL_UNIT]));
  g_array_append_val(self->ids, id);
}

static void
apply_label(EmberPprofLabels *self, const guint64 *label, Thread *thread, EmberPprofMarks *marks)
{
  Role role = get_role(self, label[LABEL_KEY]);
  EmberText text = ember_pprof_string(self->pprof, label[LABEL_TEXT]);
  gint64 number = (gint64)label[LABEL_NUMBER];
  gboolean is_number = text.length == 0 || ember_text_to_int64(text, &number);

  if (role == ROLE_THREAD && text.length)
    thread->name = text;
  else if ((role == ROLE_THREAD || role == ROLE_TID) && is_number)
    thread->tid = number;
  else if (role == ROLE_PROCESS && text.length)
    thread->process = text;
  else if ((role == ROLE_PROCESS || role == ROLE_PID) && is_number)
    thread->pid = number;

  if (role == ROLE_TIME && is_number)
    marks->time = number;
  else if (role == ROLE_DURATION && is_number)
    marks->duration = CLAMP(number, 0, EMBER_MAX_TIME);
  else if (role == ROLE_BASE)
    marks->is_base = ember_text_is(text, "true");
  else
    keep_label(self, label, text, role != ROLE_PLAIN);
}

EmberPprofMarks
ember_pprof_labels_read(EmberPprofLabels *self, EmberText sample)
{
  EmberProfileBuilder *builder = self->pprof->builder;
  EmberPprofMarks marks = {.thread = EMBER_NONE, .time = EMBER_UNKNOWN};
  Thread thread = {.pid = EMBER_UNKNOWN, .tid = EMBER_UNKNOWN};
  EmberCursor cursor = ember_cursor(sample);
  guint64 label[LABEL_N_FIELDS];

  g_array_set_size(self->ids, 0);
  for (EmberProtobufField field; ember_protobuf_next(&cursor, &field);)
    if (field.number == PPROF_SAMPLE_LABEL &&
        ember_protobuf_read_numbers(field.bytes, label, LABEL_N_FIELDS))
      apply_label(self, label, &thread, &marks);
  marks.labels =
      ember_profile_builder_label_set(builder, (gpointer)self->ids->data, self->ids->len);

  EmberText name = thread.name.length ? thread.name : thread.process;
  if (name.length || thread.pid != EMBER_UNKNOWN || thread.tid != EMBER_UNKNOWN)
    marks.thread = ember_profile_builder_thread(builder, name, thread.pid, thread.tid);
  if (thread.process.length)
    ember_profile_builder_name_process(builder, marks.thread, thread.process);
  return marks;
}
