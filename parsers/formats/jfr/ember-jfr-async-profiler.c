/* What async-profiler's execution samples are samples of. */
#include "parsers/formats/jfr/ember-jfr-private.h"

/* A pool of more states than this is the JDK's. */
#define MOST_STATES 8

static gint64
find_in_pool(const EmberJfrType *states, const char *name)
{
  const GArray *entries = states->pool.entries;

  for (guint i = 0; entries && i < MIN(entries->len, MOST_STATES); i++) {
    const EmberIdEntry *entry = &g_array_index(entries, EmberIdEntry, i);
    EmberCursor cursor = ember_cursor(entry->bytes);
    g_autoptr(GString) text = g_string_new(NULL);
    guint64 id;

    ember_jfr_read_string(&cursor, text, &id);
    if (g_str_equal(text->str, name))
      return (gint64)entry->id;
  }
  return -1;
}

gint64
ember_jfr_find_cpu_state(const EmberJfrType *type)
{
  for (guint i = 0; i < type->fields->len; i++) {
    const EmberJfrField *field = &g_array_index(type->fields, EmberJfrField, i);
    if (field->role == JFR_STATE && field->type)
      return find_in_pool(field->type, "STATE_DEFAULT");
  }
  return -1;
}

char *
ember_jfr_dup_sampled_measure(EmberJfrChunk *chunk, const EmberJfrRecord *setting)
{
  static const char *const timers[] = {"",       "cpu",        "cpu-clock", "itimer",
                                       "ctimer", "cpu-cycles", "cycles",    NULL};
  g_autofree char *name = ember_jfr_dup_text(chunk, setting->values[JFR_NAME]);

  if (!g_str_equal(name, "event"))
    return NULL;
  g_autofree char *event = ember_jfr_dup_text(chunk, setting->values[JFR_VALUE]);
  if (g_str_equal(event, "wall"))
    return g_strdup(EMBER_MEASURE_WALL);
  return g_strdup(g_strv_contains(timers, event) ? EMBER_MEASURE_CPU : event);
}
