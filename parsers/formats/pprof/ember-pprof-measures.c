/* What each sample type of a pprof file measures. */
#include "parsers/formats/pprof/ember-pprof-private.h"

/* Writers differ in case and separators. */
char *
ember_pprof_dup_measure(const char *type)
{
  static const struct {
    const char *pattern;
    const char *measure;
  } known[] = {
      {"", EMBER_MEASURE_UNSTATED},
      {"sample", EMBER_MEASURE_UNSTATED},
      {"samples", EMBER_MEASURE_UNSTATED},
      {"value", EMBER_MEASURE_UNSTATED},
      {"count", EMBER_MEASURE_UNSTATED},
      {"events", EMBER_MEASURE_UNSTATED},
      {"weight", EMBER_MEASURE_UNSTATED},
      {"time", EMBER_MEASURE_UNSTATED},
      {"bytes", EMBER_MEASURE_UNSTATED},
      {"cpu", EMBER_MEASURE_CPU},
      {"cpu_time", EMBER_MEASURE_CPU},
      {"cpu_samples", EMBER_MEASURE_CPU},
      {"cpu_clock*", EMBER_MEASURE_CPU},
      {"task_clock*", EMBER_MEASURE_CPU},
      {"cpu_cycles*", EMBER_MEASURE_CPU},
      {"cycles", EMBER_MEASURE_CPU},
      {"cycles:*", EMBER_MEASURE_CPU},
      {"cycles_event", EMBER_MEASURE_CPU},
      {"jdk.executionsample", EMBER_MEASURE_CPU},
      {"runnable", EMBER_MEASURE_CPU},
      {"wall*", EMBER_MEASURE_WALL},
      {"off_cpu*", EMBER_MEASURE_OFF_CPU},
      {"offcpu*", EMBER_MEASURE_OFF_CPU},
      {"contentions", EMBER_MEASURE_LOCKS},
      {"delay", EMBER_MEASURE_LOCKS},
      {"lock_count", EMBER_MEASURE_LOCKS},
      {"lock_time", EMBER_MEASURE_LOCKS},
      {"alloc_*_tlab_*", NULL}, /* only a part of all allocation */
      {"alloc_*", EMBER_MEASURE_ALLOCATED},
      {"inuse_*", EMBER_MEASURE_IN_USE},
      {"objects", EMBER_MEASURE_IN_USE},
      {"space", EMBER_MEASURE_IN_USE},
  };
  g_autofree char *plain = g_strdelimit(g_ascii_strdown(type, -1), "- ", '_');

  for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
    if (g_pattern_match_simple(known[i].pattern, plain))
      return g_strdup(known[i].measure ? known[i].measure : type);
  return g_strdup(type);
}

/* A type such as "samples" measures what the others do if they agree, else what the period does. */
static const char *
find_implied(const GPtrArray *measures, const char *of_period)
{
  const char *shared = NULL;

  for (guint i = 0; i < measures->len; i++) {
    const char *measure = measures->pdata[i];
    if (*measure && shared && !g_str_equal(shared, measure))
      return of_period;
    if (*measure)
      shared = measure;
  }
  return shared ? shared : of_period;
}

static gboolean
is_taken(const EmberProfile *profile, guint metric, const char *measure)
{
  for (guint i = 0; i < metric; i++)
    if (profile->metrics[i].unit == profile->metrics[metric].unit &&
        g_str_equal(profile->metrics[i].measure, measure))
      return TRUE;
  return FALSE;
}

static char *
dup_type_measure(EmberPprof *self, EmberText value_type)
{
  guint64 fields[PPROF_VALUE_TYPE_N_FIELDS];

  ember_protobuf_read_numbers(value_type, fields, PPROF_VALUE_TYPE_N_FIELDS);
  g_autofree char *type =
      ember_text_sanitize(ember_pprof_string(self, fields[PPROF_VALUE_TYPE_NAME]));
  return ember_pprof_dup_measure(type);
}

void
ember_pprof_set_measures(EmberPprof *self)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  g_autoptr(GPtrArray) measures = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *of_period = dup_type_measure(self, self->period_type);

  for (guint i = 0; i < self->sample_types->len; i++)
    g_ptr_array_add(measures,
                    dup_type_measure(self, g_array_index(self->sample_types, EmberText, i)));

  const char *implied = find_implied(measures, of_period);
  for (guint i = 0; i < MIN(measures->len, profile->n_metrics); i++) {
    const char *own = measures->pdata[i];
    const char *measure = *own ? own : implied;
    if (!is_taken(profile, i, measure))
      ember_profile_builder_set_measure(self->builder, i, measure);
  }
}
