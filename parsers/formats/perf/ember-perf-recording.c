/* Records come in the order of the processors' buffers, and a stack's copy takes kilobytes. So a
 * first pass gathers what was mapped when, a second turns each sample into a stack as it goes by,
 * and only the small results are sorted by time. */
#include "parsers/formats/perf/ember-perf-recording.h"

#include "model/profile/ember-label-names.h"
#include "parsers/formats/perf/ember-perf-chains.h"
#include "parsers/formats/perf/ember-perf-metrics.h"
#include "parsers/formats/perf/ember-perf-switches.h"
#include "parsers/native/ember-native-frames.h"

#include <glib/gi18n.h>

#define FIRST_PASS_SHARE 0.2
#define TAKEN_BYTES 128
/* The sums of `perf record --off-cpu` have times from here on, so that they sort last. */
#define SUM_TIME (G_MAXUINT64 << 32)
#define MISC_FILTERED (1 << 15)

/* A sample, once its stack is known. */
typedef struct {
  gint64 time;
  gint64 period;
  EmberStackId stack;
  gint32 pid;
  gint32 tid;
  gint32 cpu;
  guint32 attr;
  guint8 has_time;
  guint8 is_running;
} Taken;

typedef struct {
  EmberProfileBuilder *builder;
  EmberPerfInfo info;
  EmberPerfTasks *tasks;
  EmberPerfModules *modules;
  EmberPerfChains *chains;
  EmberPerfSwitches *switches;
  const char *obstacle;

  gint64 clock; /* the last record's time, or its number if the recording has no times */
  gint64 end;
  guint longest_chain;
  GArray *taken;
  GHashTable *counts; /* from an id to its counter's last reading */
  guint64 n_damaged;
  guint64 n_lost;
  guint64 n_lost_in_sum; /* as perf counts them again at the end */
} Reader;

static gboolean
has_time(const EmberPerfSample *sample)
{
  return sample->attr->attr.sample_type & PERF_SAMPLE_TIME && sample->attr->attr.sample_id_all;
}

/* FALSE if the time makes no sense. */
static gboolean
set_clock(Reader *self, const EmberPerfSample *sample)
{
  if (!has_time(sample))
    self->clock += self->clock < EMBER_MAX_TIME;
  else if (sample->time >= SUM_TIME)
    self->clock = EMBER_MAX_TIME;
  else if (sample->time < EMBER_MAX_TIME / 2)
    self->end = MAX(self->end, self->clock = (gint64)sample->time);
  else
    return FALSE;
  return TRUE;
}

static gboolean
read_record(Reader *self, const struct perf_event_header *header, EmberText *body,
            EmberPerfSample *sample)
{
  return (header->type == PERF_RECORD_SAMPLE
              ? ember_perf_sample_read(sample, &self->info, header, *body)
              : ember_perf_sample_read_trailer(sample, &self->info, body)) &&
         set_clock(self, sample);
}

/* The first pass */

static gboolean
add_task_change(Reader *self, const struct perf_event_header *header, EmberCursor record)
{
  gint32 pid = (gint32)ember_cursor_u32(&record);
  gint32 second = (gint32)ember_cursor_u32(&record);
  gint32 tid, parent_tid;

  if (header->type == PERF_RECORD_COMM) {
    if (!record.failed)
      ember_perf_tasks_name(self->tasks, self->clock, pid, second, ember_perf_string(record.rest),
                            (header->misc & PERF_RECORD_MISC_COMM_EXEC) != 0);
    return !record.failed;
  }
  tid = (gint32)ember_cursor_u32(&record);
  parent_tid = (gint32)ember_cursor_u32(&record);
  if (!record.failed)
    ember_perf_tasks_fork(self->tasks, self->clock, pid, tid, second, parent_tid,
                          (header->misc & PERF_RECORD_MISC_FORK_EXEC) != 0);
  return !record.failed;
}

static void
survey_sample(Reader *self, const EmberPerfSample *sample)
{
  const struct perf_event_attr *attr = &sample->attr->attr;

  if (sample->chain.length / sizeof(guint64) > self->longest_chain)
    self->longest_chain = MAX(self->longest_chain, ember_perf_count_addresses(sample->chain));
  if (sample->stack.length && ember_perf_info_get_machine(&self->info) == EM_NONE)
    self->obstacle = _("DWARF stacks of another processor than x86-64 or aarch64");
  /* Since Linux 6.16, long waits have their stacks inside the raw data. */
  if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_BPF_OUTPUT &&
      sample->raw.length && sample->attr->name &&
      g_str_has_prefix(sample->attr->name, "offcpu-time"))
    self->obstacle = _("off-CPU samples from BPF");
}

static gboolean
survey(gpointer data, const struct perf_event_header *header, EmberText body)
{
  Reader *self = data;
  EmberPerfSample sample;

  if (header->type == EMBER_PERF_RECORD_AUXTRACE_INFO || header->type == EMBER_PERF_RECORD_AUXTRACE)
    self->obstacle = _("a hardware trace");
  else if (header->type == EMBER_PERF_RECORD_DEFERRED_CHAIN)
    self->obstacle = _("deferred call chains");
  else if (header->type >= EMBER_PERF_RECORD_ATTR)
    ember_perf_info_add_record(&self->info, header, body);
  else if (!read_record(self, header, &body, &sample))
    self->n_damaged++;
  else if (header->type == PERF_RECORD_SAMPLE)
    survey_sample(self, &sample);
  else if (header->type == PERF_RECORD_COMM || header->type == PERF_RECORD_FORK)
    self->n_damaged += !add_task_change(self, header, ember_cursor(body));
  else if (header->type == PERF_RECORD_MMAP || header->type == PERF_RECORD_MMAP2 ||
           header->type == PERF_RECORD_KSYMBOL)
    self->n_damaged += !ember_perf_modules_add_record(self->modules, header, body, self->clock);
  return self->obstacle == NULL;
}

/* The second pass */

static void
keep(Reader *self, Taken taken, const EmberPerfAttr *attr, guint64 period)
{
  taken.attr = attr->index;
  taken.period = (gint64)period;
  if (period > EMBER_MAX_WEIGHT)
    self->n_damaged++;
  else if (ember_profile_builder_charge(self->builder, TAKEN_BYTES))
    g_array_append_val(self->taken, taken);
}

/* With "{a,b}:S" one event is sampled, and each of its samples reads the whole group's counters. */
static void
keep_counts(Reader *self, const EmberPerfSample *sample, Taken taken)
{
  for (EmberText rest = sample->counts; rest.length;
       rest = ember_text_after(rest, sample->count_size)) {
    guint64 count = ember_perf_word(rest, 0);
    guint64 id = ember_perf_word(rest, sample->id_offset / sizeof(guint64));
    const EmberPerfAttr *attr = ember_perf_info_find_attr(&self->info, id);
    /* An inherited counter is read for each thread apart. */
    gpointer key =
        GSIZE_TO_POINTER(attr && attr->attr.inherit ? id ^ (guint64)sample->tid << 32 : id);
    guint64 before = GPOINTER_TO_SIZE(g_hash_table_lookup(self->counts, key));

    if (!attr || count <= before)
      continue;
    g_hash_table_insert(self->counts, key, GSIZE_TO_POINTER(count));
    keep(self, taken, attr, count - before);
  }
}

static void
take_sample(Reader *self, const EmberPerfSample *sample)
{
  Taken taken = {
      self->clock,        .stack = ember_perf_chains_add(self->chains, sample, self->clock),
      .pid = sample->pid, .tid = sample->tid,
      .cpu = sample->cpu, .has_time = has_time(sample) && sample->time < SUM_TIME};

  taken.is_running =
      taken.has_time &&
      !ember_perf_switches_add_sample(self->switches, sample, taken.time, taken.stack) &&
      sample->tid != 0;
  if (sample->counts.length)
    keep_counts(self, sample, taken);
  else
    keep(self, taken, sample->attr, sample->period);
}

static void
take_loss(Reader *self, const struct perf_event_header *header, EmberCursor record,
          const EmberPerfSample *trailer)
{
  g_autofree char *detail = NULL;
  guint64 count;

  if (header->type == PERF_RECORD_LOST)
    ember_cursor_u64(&record);
  count = ember_cursor_u64(&record);
  count = MIN(count, G_MAXUINT32);
  if (header->type == PERF_RECORD_LOST_SAMPLES && trailer->time == 0) {
    self->n_lost_in_sum += count;
    return;
  }
  self->n_lost += count;
  detail = g_strdup_printf(ngettext("%u sample", "%u samples", count), (guint)count);
  if (count && has_time(trailer))
    ember_profile_builder_marker(self->builder, ember_text(EMBER_MARKER_LOST_SAMPLES),
                                 ember_text(detail), EMBER_NONE, self->clock, 0);
}

static gboolean
take(gpointer data, const struct perf_event_header *header, EmberText body)
{
  Reader *self = data;
  EmberPerfSample sample;
  EmberCursor record;

  if (header->type >= EMBER_PERF_RECORD_ATTR || !read_record(self, header, &body, &sample))
    return TRUE;
  record = ember_cursor(body);
  if (header->type == PERF_RECORD_SAMPLE) {
    take_sample(self, &sample);
  } else if (header->type == PERF_RECORD_LOST ||
             (header->type == PERF_RECORD_LOST_SAMPLES && !(header->misc & MISC_FILTERED))) {
    take_loss(self, header, record, &sample);
  } else if (header->type == PERF_RECORD_FORK || header->type == PERF_RECORD_EXIT) {
    sample.pid = (gint32)ember_cursor_u32(&record);
    ember_cursor_u32(&record);
    sample.tid = (gint32)ember_cursor_u32(&record);
    ember_perf_switches_add_record(self->switches, header, &sample, self->clock);
  } else if (has_time(&sample) &&
             (header->type == PERF_RECORD_SWITCH || header->type == PERF_RECORD_SWITCH_CPU_WIDE)) {
    ember_perf_switches_add_record(self->switches, header, &sample, self->clock);
  }
  return TRUE;
}

/* The profile */

static int
compare_taken(gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Taken *)a)->time;
  gint64 second = ((const Taken *)b)->time;

  return (first > second) - (first < second);
}

static EmberLabelSetId
get_labels(Reader *self, GHashTable *known, gint32 cpu, gboolean is_running)
{
  gpointer key = GSIZE_TO_POINTER((gsize)(guint32)cpu << 1 | is_running);
  EmberLabelId labels[2] = {0};
  gpointer set;

  if (g_hash_table_lookup_extended(known, key, NULL, &set))
    return GPOINTER_TO_UINT(set);
  if (cpu >= 0)
    labels[0] = ember_profile_builder_number_label(self->builder, ember_text(EMBER_KEY_CPU), cpu,
                                                   ember_text(""));
  if (is_running)
    labels[1] = ember_profile_builder_label(self->builder, ember_text(EMBER_KEY_STATE),
                                            ember_text(EMBER_STATE_RUNNING));
  set = GUINT_TO_POINTER(ember_profile_builder_label_set(self->builder, labels, 2));
  g_hash_table_insert(known, key, set);
  return GPOINTER_TO_UINT(set);
}

static void
add_samples(Reader *self)
{
  g_autoptr(EmberPerfMetrics) metrics = ember_perf_metrics_new(self->builder);
  g_autoptr(GHashTable) label_sets = g_hash_table_new(NULL, NULL);
  gboolean has_states = ember_perf_switches_settle(self->switches, self->end);

  g_array_sort(self->taken, compare_taken);
  for (guint i = 0; i < self->taken->len; i++) {
    const Taken *taken = &g_array_index(self->taken, Taken, i);
    const EmberPerfAttr *attr = self->info.attrs->pdata[taken->attr];
    EmberThreadId thread =
        attr->attr.sample_type & PERF_SAMPLE_TID
            ? ember_perf_tasks_get_thread(self->tasks, taken->pid, taken->tid, taken->time)
            : EMBER_NONE;
    EmberSampleId sample = ember_profile_builder_sample(self->builder, taken->stack, thread);
    gboolean is_running = has_states && taken->is_running;

    /* As in `perf script`, a tracepoint's samples are only counted. */
    ember_perf_metrics_weigh(metrics, sample, ember_text(attr->name),
                             attr->attr.type == PERF_TYPE_TRACEPOINT ? EMBER_UNKNOWN
                                                                     : taken->period);
    if (taken->has_time)
      ember_profile_builder_set_time(self->builder, sample, taken->time, 0);
    if (taken->cpu >= 0 || is_running)
      ember_profile_builder_set_labels(self->builder, sample,
                                       get_labels(self, label_sets, taken->cpu, is_running));
  }
  ember_perf_metrics_finish(metrics);
  if (has_states)
    ember_perf_switches_add_samples(self->switches, self->tasks);
}

static void
warn(Reader *self)
{
  guint n_lost = MIN(MAX(self->n_lost, self->n_lost_in_sum), G_MAXUINT32);
  guint n_damaged = MIN(self->n_damaged, G_MAXUINT32);

  if (n_lost)
    ember_profile_builder_warn(self->builder, 0,
                               ngettext("perf lost %u sample while recording, and kept %u.",
                                        "perf lost %u samples while recording, and kept %u.",
                                        n_lost),
                               n_lost, self->taken->len);
  if (n_damaged)
    ember_profile_builder_warn(
        self->builder, 0,
        ngettext("Skipped %u damaged record.", "Skipped %u damaged records.", n_damaged),
        n_damaged);
}

static void
read_samples(Reader *self, EmberPerfFile *file, gboolean keep_addresses)
{
  EmberPerfLocations *locations =
      ember_perf_locations_new(self->tasks, self->modules, self->builder, keep_addresses);

  ember_perf_info_settle(&self->info);
  ember_perf_tasks_settle(self->tasks);
  self->chains = ember_perf_chains_new(
      locations, self->builder, ember_perf_info_get_machine(&self->info), self->longest_chain);
  self->switches = ember_perf_switches_new(&self->info, self->builder);
  self->taken = g_array_new(FALSE, FALSE, sizeof(Taken));
  self->counts = g_hash_table_new(NULL, NULL);
  self->clock = 0;
  ember_perf_file_read(file, 1 - FIRST_PASS_SHARE, take, self);
  ember_perf_file_report(file);
  warn(self);
  add_samples(self);
  ember_perf_chains_explain(self->chains);

  g_hash_table_unref(self->counts);
  g_array_unref(self->taken);
  ember_perf_switches_free(self->switches);
  ember_perf_chains_free(self->chains);
  ember_perf_locations_free(locations);
}

gboolean
ember_perf_recording_read(const EmberPerfOrigin *origin, EmberInput *input,
                          EmberProfileBuilder *builder, const char **obstacle, GError **error)
{
  const EmberLoadOptions *options = ember_input_get_options(input);
  g_autoptr(EmberFinder) finder =
      ember_finder_new(options, origin->beside, ember_input_get_cancellable(input));
  Reader self = {builder, .tasks = ember_perf_tasks_new(builder)};
  g_autoptr(EmberPerfFile) file = NULL;
  gboolean is_read;

  ember_perf_info_init(&self.info);
  self.modules = ember_perf_modules_new(origin, &self.info, finder, self.tasks, builder);
  file = ember_perf_file_open(origin, input, builder, &self.info, error);
  if (file)
    ember_perf_file_read(file, FIRST_PASS_SHARE, survey, &self);
  *obstacle = self.obstacle;
  is_read = file && !self.obstacle;
  if (is_read) {
    read_samples(&self, file, options->keep_addresses);
    ember_native_explain_gaps(builder, finder);
  }
  if (is_read && ember_profile_builder_peek(builder)->n_samples == 0 &&
      (self.n_damaged || ember_perf_file_is_damaged(file))) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The recording is cut short or damaged before its first sample."));
    is_read = FALSE;
  }
  ember_perf_modules_free(self.modules);
  ember_perf_tasks_free(self.tasks);
  ember_perf_info_clear(&self.info);
  return is_read;
}
