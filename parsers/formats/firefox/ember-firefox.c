/* The Firefox Profiler's formats: Gecko, as Firefox records it, and processed, as the profiler and
 * samply save it. */
#include "parsers/formats/firefox/ember-firefox.h"

#include "model/symbols/ember-redact.h"
#include "parsers/ember-format.h"
#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>
#include <math.h>

#define NEWEST_GECKO_VERSION 36
#define NEWEST_PROCESSED_VERSION 70
#define MILLISECOND 1e6
/* The places kept of a fractional weight, and their power of ten. */
#define WEIGHT_DECIMALS 6
#define WEIGHT_SCALE 1e6

typedef struct {
  EmberProfileBuilder *builder;
  EmberScripts *scripts;
  EmberMarkers *markers;
  EmberFaultCount bad_samples, bad_threads;
  gboolean lacks_times;
  gboolean has_default_metric;
  /* The thread being added. */
  EmberFirefoxThread *thread;
  EmberThreadId thread_id; /* EMBER_NONE until it has a sample or a marker */
  const EmberStackId *stacks;
  const EmberLabelSetId *labels; /* per stack, or NULL */
  guint32 n_stacks;
} Converter;

/* A row of a table of samples or allocations. */
typedef struct {
  EmberStackId stack; /* EMBER_NONE where none was taken */
  double time;
  double weight;
  double cpu;
  guint64 line;
  EmberLabelSetId labels;
} Row;

typedef struct {
  const char *name;
  EmberUnit unit;
  const char *measure;
} Metric;

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {
      "meta/preprocessedProfileVersion",
      "meta/processType",
      "meta/stackwalk",
      "meta/markerSchema",
      "libs/breakpadId",
      "shared/stringArray",
      "shared/stackTable",
      "shared/frameTable",
      "shared/funcTable",
      "threads/stackTable",
      "threads/frameTable",
      "threads/funcTable",
      "threads/stringTable",
      "threads/stringArray",
      "threads/samples/schema",
      "threads/markers",
      "threads/processType",
      "threads/unregisterTime",
      "processes/threads",
      "profile/threads",
      "profile/meta",
      "profile/libs",
      "allocations/sites",
      "profilerOverhead",
      "pausedRanges",
      NULL,
  };

  if (ember_json_sniff_any(head, marks))
    return EMBER_CONFIDENCE_CERTAIN;
  if (ember_json_sniff(head, "meta/interval") || ember_json_sniff(head, "counters/samples"))
    return EMBER_CONFIDENCE_LIKELY;
  return EMBER_CONFIDENCE_NONE;
}

/* Samples */

static gboolean
to_integer(double value, gint64 *integer)
{
  const gint64 most = EMBER_MAX_WEIGHT;

  if (!(fabs(value) < (double)most))
    return FALSE;
  *integer = llround(value);
  return TRUE;
}

static EmberThreadId
get_thread(Converter *self)
{
  const EmberFirefoxThread *thread = self->thread;

  if (self->thread_id == EMBER_NONE) {
    /* A main thread may be named after its process. */
    gboolean is_namesake = thread->name && g_strcmp0(thread->name, thread->process_name) == 0;
    g_autofree char *process =
        thread->process_name ? ember_redact_caption(thread->process_name) : NULL;

    self->thread_id = ember_add_distinct_thread(self->builder, is_namesake ? process : thread->name,
                                                thread->pid, thread->tid);
    if (process)
      ember_profile_builder_name_process(self->builder, self->thread_id, ember_text(process));
  }
  return self->thread_id;
}

static EmberSampleId
add_sample(Converter *self, const Row *row, gint64 duration)
{
  gint64 time = ember_firefox_process_get_time(self->thread->process, row->time);
  EmberSampleId sample = ember_profile_builder_sample(
      self->builder, row->stack == EMBER_NONE ? EMBER_ROOT : row->stack, get_thread(self));

  if (row->labels)
    ember_profile_builder_set_labels(self->builder, sample, row->labels);
  if (time != EMBER_UNKNOWN)
    ember_profile_builder_set_time(self->builder, sample, time, duration);
  else
    self->lacks_times = TRUE;
  return sample;
}

/* Gives EMBER_NONE for a weight that is of no use. */
static EmberSampleId
add_weighted(Converter *self, const Row *row, const Metric *kind)
{
  gboolean is_time = kind->unit == EMBER_UNIT_NANOSECONDS;
  gboolean is_whole = is_time || row->weight == floor(row->weight);
  EmberDecimal weight = {0, is_whole ? 0 : WEIGHT_DECIMALS};
  double factor = is_whole ? 1 : WEIGHT_SCALE;

  if (!to_integer(row->weight * (is_time ? MILLISECOND : factor), &weight.digits)) {
    ember_fault_count_add(&self->bad_samples, row->line);
    return EMBER_NONE;
  }

  guint metric = ember_add_metric(self->builder, kind->name, kind->unit, kind->measure);
  EmberSampleId sample = add_sample(self, row, is_time ? MAX(weight.digits, 0) : 0);
  ember_profile_builder_add_decimal(self->builder, sample, metric, weight);
  if (is_time)
    ember_profile_builder_set_spread(self->builder, metric);
  return sample;
}

/* Adds the processor time used since the sample before, to `sample` or else under no function. */
static void
add_cpu(Converter *self, const Row *row, EmberSampleId sample)
{
  const char *unit = self->thread->process->cpu_unit;
  gboolean is_cycles = unit && strstr(unit, "cycles");
  static const char *const microseconds[] = {"us", "µs", NULL};
  gboolean is_microseconds = unit && g_strv_contains(microseconds, unit);
  gint64 value;

  if (!(is_cycles || is_microseconds || g_strcmp0(unit, "ns") == 0) || !(row->cpu > 0))
    return;
  if (!to_integer(row->cpu * (is_microseconds ? 1000 : 1), &value)) {
    ember_profile_builder_warn(self->builder, row->line,
                               _("Ignored a processor time that is too large."));
    return;
  }
  if (value == 0)
    return;

  guint metric =
      is_cycles ? ember_profile_builder_metric(self->builder, "cycles", EMBER_UNIT_COUNT, "cycles")
                : ember_profile_builder_metric(self->builder, "cpu", EMBER_UNIT_NANOSECONDS, NULL);
  ember_profile_builder_set_measure(self->builder, metric, EMBER_MEASURE_CPU);
  ember_profile_builder_add_value(
      self->builder, sample == EMBER_NONE ? add_sample(self, row, 0) : sample, metric, value);
}

static void
add_row(Converter *self, EmberTableRole role, EmberWeightType type, Row *row)
{
  static const Metric metrics[] = {
      [EMBER_WEIGHT_SAMPLES] = {"samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_WALL},
      [EMBER_WEIGHT_MILLISECONDS] = {"time", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL},
      [EMBER_WEIGHT_BYTES] = {"bytes", EMBER_UNIT_BYTES, EMBER_MEASURE_UNSTATED},
      [EMBER_WEIGHT_OTHER] = {"weight", EMBER_UNIT_COUNT, EMBER_MEASURE_UNSTATED},
  };
  static const Metric running = {"samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU};
  static const Metric scripts = {"js-allocations", EMBER_UNIT_BYTES, "js-allocations"};
  static const Metric allocated = {"native-allocations", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED};
  static const Metric freed = {"native-deallocations", EMBER_UNIT_BYTES, "freed"};
  EmberSampleId sample = EMBER_NONE;

  if (row->stack != EMBER_NONE && role == EMBER_TABLE_SAMPLES) {
    /* Firefox and samply sample sleeping threads too; Android's profiler does not. */
    gboolean is_running = type == EMBER_WEIGHT_SAMPLES &&
                          g_strcmp0(self->thread->process->importer, "Simpleperf") == 0;

    sample = add_weighted(self, row, is_running ? &running : &metrics[type]);
    if (sample != EMBER_NONE && !self->has_default_metric) {
      self->has_default_metric = TRUE;
      ember_profile_builder_set_default_metric(
          self->builder, ember_profile_builder_metric(self->builder, metrics[type].name,
                                                      metrics[type].unit, NULL));
    }
  } else if (row->stack != EMBER_NONE && role == EMBER_TABLE_JS_ALLOCATIONS) {
    add_weighted(self, row, &scripts);
  } else if (row->stack != EMBER_NONE) {
    const Metric *kind = row->weight < 0 ? &freed : &allocated;
    row->weight = fabs(row->weight);
    add_weighted(self, row, kind);
  }
  add_cpu(self, row, sample);
}

static void
add_table(Converter *self, EmberTableRole role)
{
  const EmberFirefoxTable *table = self->thread->scope.tables[role];
  gboolean has_deltas = ember_firefox_table_length(table, EMBER_COLUMN_TIME_DELTAS) > 0;
  gboolean has_weights = ember_firefox_table_length(table, EMBER_COLUMN_WEIGHT) > 0;
  double time = 0;

  for (guint32 i = 0; i < ember_firefox_table_length(table, EMBER_COLUMN_STACK); i++) {
    guint32 stack = ember_firefox_table_get_index(table, EMBER_COLUMN_STACK, i);
    time = has_deltas ? time + ember_firefox_table_get(table, EMBER_COLUMN_TIME_DELTAS, i)
                      : ember_firefox_table_get(table, EMBER_COLUMN_TIME, i);
    if (stack == EMBER_NONE ? ember_firefox_table_get(table, EMBER_COLUMN_STACK, i) < 0
                            : stack >= self->n_stacks) {
      ember_fault_count_add(&self->bad_samples, table->line);
      continue;
    }

    Row row = {stack == EMBER_NONE ? EMBER_NONE : self->stacks[stack],
               time,
               has_weights ? ember_firefox_table_get(table, EMBER_COLUMN_WEIGHT, i) : 1,
               ember_firefox_table_get(table, EMBER_COLUMN_CPU_DELTA, i),
               table->line,
               stack != EMBER_NONE && self->labels ? self->labels[stack] : 0};
    add_row(self, role, table->weight_type, &row);
  }
}

static gboolean
refers_to_stacks(const EmberFirefoxTable *table)
{
  for (guint32 i = 0; i < ember_firefox_table_length(table, EMBER_COLUMN_STACK); i++) {
    if (ember_firefox_table_get_index(table, EMBER_COLUMN_STACK, i) != EMBER_NONE)
      return TRUE;
  }
  return FALSE;
}

static void
add_thread(Converter *self, EmberFirefoxThread *thread)
{
  self->thread = thread;
  self->thread_id = EMBER_NONE;
  for (EmberTableRole role = EMBER_TABLE_SAMPLES; role < EMBER_N_TABLES; role++) {
    const EmberFirefoxTable *table = thread->scope.tables[role];
    /* Columns that are cut short may have lost the weights, or what they count. */
    if (!refers_to_stacks(table) || (table->is_cut_short && !table->has_rows))
      continue;

    self->stacks = ember_firefox_thread_get_stacks(thread, self->scripts, &self->n_stacks);
    if (!self->stacks) {
      ember_fault_count_add(&self->bad_threads, table->line);
      return;
    }
    self->labels = ember_firefox_thread_get_labels(thread);
    add_table(self, role);
  }
  /* Columns that are cut short may have lost the times. */
  if (ember_firefox_table_length(thread->markers, EMBER_COLUMN_NAME) > 0 &&
      !thread->markers->is_cut_short)
    ember_firefox_thread_add_markers(thread, get_thread(self), self->markers, self->builder);
}

/* The whole file */

/* A sentence that names the file's version, if that is newer than those known; else NULL. */
static char *
describe_newer_version(const EmberFirefoxFile *file)
{
  for (guint i = 0; i < file->processes->len; i++) {
    const EmberFirefoxProcess *process = file->processes->pdata[i];
    if (process->processed_version > NEWEST_PROCESSED_VERSION)
      return g_strdup_printf(_("The profile is in version %lld of the processed format, which is "
                               "newer than the last one known, %d."),
                             (long long)process->processed_version, NEWEST_PROCESSED_VERSION);
    if (process->processed_version == 0 && process->version > NEWEST_GECKO_VERSION)
      return g_strdup_printf(_("The profile is in version %lld of the Gecko format, which is newer "
                               "than the last one known, %d."),
                             (long long)process->version, NEWEST_GECKO_VERSION);
  }
  return NULL;
}

static void
align_processes(const EmberFirefoxFile *file)
{
  double origin = NAN;

  for (guint i = 0; i < file->processes->len; i++)
    origin = fmin(origin, ((EmberFirefoxProcess *)file->processes->pdata[i])->start_time);
  for (guint i = 0; i < file->processes->len; i++) {
    EmberFirefoxProcess *process = file->processes->pdata[i];

    process->shift = isnan(process->start_time - origin) ? 0 : process->start_time - origin;
  }
}

static void
add_counters(Converter *self, const EmberFirefoxFile *file)
{
  g_autoptr(EmberCounters) counters = ember_counters_new(self->builder);

  for (guint i = 0; i < file->processes->len; i++) {
    const EmberFirefoxProcess *process = file->processes->pdata[i];

    for (guint k = 0; process->counters && k < process->counters->len; k++)
      ember_firefox_counter_add(&g_array_index(process->counters, EmberFirefoxCounter, k), process,
                                counters);
  }
  ember_counters_finish(counters);
}

static void
convert(Converter *self, const EmberFirefoxFile *file)
{
  for (guint i = file->processes->len; i-- > 0;) {
    const EmberFirefoxProcess *process = file->processes->pdata[i];
    if (process->product) {
      g_autofree char *title = ember_redact_caption(process->product);
      ember_profile_builder_set_title(self->builder, ember_text(title));
    }
  }
  align_processes(file);
  for (guint i = 0; i < file->threads->len && ember_profile_builder_check(self->builder, NULL); i++)
    add_thread(self, file->threads->pdata[i]);
  ember_markers_finish(self->markers);
  add_counters(self, file);

  if (self->lacks_times)
    ember_profile_builder_set_ordered(self->builder);
  ember_group_several_threads(self->builder);
  ember_fault_count_warn(
      &self->bad_samples, self->builder,
      ngettext("Skipped %lu sample whose stack or weight is missing or impossible.",
               "Skipped %lu samples whose stacks or weights are missing or impossible.",
               self->bad_samples.count));
  ember_fault_count_warn(
      &self->bad_threads, self->builder,
      ngettext("Skipped %lu thread whose stacks, frames or strings are missing.",
               "Skipped %lu threads whose stacks, frames or strings are missing.",
               self->bad_threads.count));
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  g_autoptr(EmberFirefoxFile) file = ember_firefox_file_read(json, builder);
  g_auto(EmberScripts) scripts = ember_scripts_init(builder);
  g_autofree char *newer = describe_newer_version(file);
  g_autoptr(EmberMarkers) markers = ember_markers_new(builder);
  Converter converter = {builder, &scripts, markers};

  if (!ember_json_finish(json, builder, error))
    return FALSE;
  if (newer)
    ember_profile_builder_warn(builder, 0, "%s", newer);
  convert(&converter, file);
  if (ember_profile_builder_peek(builder)->n_samples > 0)
    return TRUE;

  if (newer) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, newer);
    return FALSE;
  }
  if (file->threads->len == 0)
    return ember_json_lacks(json, "threads", error);
  if (converter.bad_threads.count > 0)
    return ember_json_lacks(json, "stackTable", error);
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_firefox = {"firefox", N_("Firefox Profiler JSON"), sniff, parse};
