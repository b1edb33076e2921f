/* The text that `perf script` prints. ember-perf-profile.h says what becomes of it. */
#include "model/profile/ember-label-names.h"
#include "parsers/formats/perf/ember-perf-metrics.h"
#include "parsers/formats/perf/ember-perf-stacks.h"
#include "parsers/io/ember-chunks.h"

#include <glib/gi18n.h>

#define SURVEY_SIZE (128 * 1024)
#define N_RECENT_THREADS 256

/* Comparing with one costs less than the builder's two hash look-ups. */
typedef struct {
  gint64 pid;
  gint64 tid;
  EmberThreadId id;
  guint8 comm_length; /* 0 in a free slot */
  char comm[43];      /* the kernel keeps 15 bytes, but other tools print more */
} RecentThread;

typedef struct {
  EmberProfileBuilder *builder;
  EmberPerfLayout layout;
  EmberPerfStacks *stacks;
  EmberPerfMetrics *metrics;
  GArray *cpu_labels; /* of EmberLabelSetId, by processor; 0 until one is seen */
  gboolean has_sums;
  guint last_fields; /* see check_fields() */
  /* A record that a chunk left open */
  GString *pending;
  EmberPerfChunk *pending_chunk;
  guint64 pending_line;
  guint64 n_pending_frames;
  RecentThread threads[N_RECENT_THREADS]; /* by tid */
} Parser;

/* Samples */

static EmberLabelSetId
find_cpu_labels(Parser *self, guint32 cpu)
{
  if (cpu >= self->cpu_labels->len)
    g_array_set_size(self->cpu_labels, cpu + 1);

  EmberLabelSetId *labels = &g_array_index(self->cpu_labels, EmberLabelSetId, cpu);
  if (*labels == 0) {
    EmberLabelId label = ember_profile_builder_number_label(
        self->builder, ember_text(EMBER_KEY_CPU), cpu, ember_text(""));

    *labels = ember_profile_builder_label_set(self->builder, &label, 1);
  }
  return *labels;
}

/* "PERF_RECORD_LOST lost 12". The sums that perf adds at the end have no time. */
static void
add_loss(Parser *self, const EmberPerfHeader *header, guint64 number)
{
  const char *count = ember_text_find(header->details, "lost ");
  EmberText detail = ember_text_after(header->details, count ? (gsize)(count - header->details.data)
                                                             : header->details.length);

  ember_profile_builder_warn(self->builder, number, _("perf lost samples while recording."));
  if (header->time > 0 && !header->has_bad_number)
    ember_profile_builder_marker(self->builder, ember_text(EMBER_MARKER_LOST_SAMPLES), detail,
                                 EMBER_NONE, header->time, 0);
}

static EmberThreadId
find_thread(Parser *self, const EmberPerfHeader *header)
{
  RecentThread *recent = &self->threads[(guint64)header->tid % N_RECENT_THREADS];
  EmberText comm = header->comm;

  if (comm.length == 0 || comm.length > sizeof recent->comm)
    return ember_profile_builder_thread(self->builder, comm, header->pid, header->tid);
  if (recent->tid != header->tid || recent->pid != header->pid ||
      !ember_text_equal(comm, (EmberText){recent->comm, recent->comm_length})) {
    *recent = (RecentThread){
        header->pid, header->tid,
        ember_profile_builder_thread(self->builder, comm, header->pid, header->tid), comm.length};
    memcpy(recent->comm, comm.data, comm.length);
  }
  return recent->id;
}

static void
add_sample(Parser *self, const EmberPerfHeader *header, EmberStackId stack)
{
  EmberProfileBuilder *builder = self->builder;
  EmberThreadId thread = EMBER_NONE;
  EmberSampleId sample;

  if (header->comm.length || header->tid != EMBER_UNKNOWN)
    thread = find_thread(self, header);
  sample = ember_profile_builder_sample(builder, stack, thread);
  ember_perf_metrics_weigh(self->metrics, sample, header->event, header->period);
  if (header->cpu != EMBER_NONE)
    ember_profile_builder_set_labels(builder, sample, find_cpu_labels(self, header->cpu));
  self->has_sums |= header->is_sum;
  if (header->time != EMBER_UNKNOWN && !header->is_sum)
    ember_profile_builder_set_time(builder, sample, header->time, 0);
}

static void
skip_lines(Parser *self, EmberText text, guint64 number)
{
  gboolean has_frames = FALSE;
  EmberPerfHeader unused;
  EmberText line;

  for (; ember_text_next_line(&text, &line); number++) {
    EmberPerfLineType type = ember_perf_classify(&self->layout, line, &unused);

    if (type == EMBER_PERF_OTHER || type == EMBER_PERF_HEADER)
      ember_profile_builder_warn(self->builder, number,
                                 _("Skipped a line that is neither a sample nor a frame."));
    else if (type == EMBER_PERF_FRAME && !has_frames)
      ember_profile_builder_warn(self->builder, number,
                                 _("Skipped frames that belong to no sample."));
    has_frames |= type == EMBER_PERF_FRAME;
  }
}

/* perf prints a time for all samples or none, and an event likewise. Where that changes, a damaged
 * field has been taken for another. */
static void
check_fields(Parser *self, const EmberPerfHeader *header, guint64 number)
{
  guint fields = 1 | (header->time != EMBER_UNKNOWN) << 1 | (header->event.length > 0) << 2;

  if (self->last_fields && fields != self->last_fields)
    ember_profile_builder_warn(self->builder, number,
                               _("This sample and the one before do not have the same fields, so "
                                 "one of them may be misread."));
  self->last_fields = fields;
}

static void
add_record(Parser *self, const EmberPerfChunk *chunk, guint index, guint64 first_line)
{
  const EmberPerfRecord *record = &g_array_index(chunk->records, EmberPerfRecord, index);
  EmberText text = ember_line_index_span(&chunk->lines, record->line, record->end_line);
  EmberPerfHeader header = record->header;
  EmberText details = ember_text_trim(header.details);
  guint64 number = first_line + record->line;
  EmberStackId stack;

  if (!ember_perf_record_has_header(record) && !self->layout.is_bare) {
    skip_lines(self, text, number);
    return;
  }
  /* Options such as --show-task-events print these among the samples. */
  if (ember_text_has_prefix(details, "PERF_RECORD_")) {
    if (ember_text_has_prefix(details, "PERF_RECORD_LOST"))
      add_loss(self, &header, number);
    return;
  }
  if (header.has_bad_number) {
    ember_profile_builder_warn(self->builder, number,
                               _("Skipped a sample whose time or period is too large."));
    return;
  }
  if (!ember_perf_record_has_header(record))
    ember_perf_parse_bare_header(ember_text(""), FALSE, &header);
  check_fields(self, &header, number);
  stack = ember_perf_stacks_add(self->stacks, chunk, index, first_line);
  if (stack == EMBER_ROOT && self->layout.is_bare &&
      (header.tid == EMBER_UNKNOWN || !self->layout.has_call_chains))
    skip_lines(self, text, number);
  else
    add_sample(self, &header, stack);
}

/* Chunks */

static gpointer
new_chunk(gconstpointer parser)
{
  return ember_perf_chunk_new(((const Parser *)parser)->stacks);
}

static void
flush_pending(Parser *self)
{
  ember_perf_chunk_scan(self->pending_chunk, (EmberText){self->pending->str, self->pending->len});
  for (guint i = 0; i < self->pending_chunk->records->len; i++)
    add_record(self, self->pending_chunk, i, self->pending_line);
  g_string_truncate(self->pending, 0);
}

/* The builder would refuse the stack too, but only once all of it had been held here. */
static void
check_pending_depth(Parser *self, EmberText added)
{
  const EmberLimits *limits = ember_profile_builder_get_limits(self->builder);
  GError *error = NULL;

  for (EmberText line; ember_text_next_line(&added, &line);)
    self->n_pending_frames += ember_text_has_prefix(line, "\t");
  if (self->n_pending_frames > limits->most[EMBER_LIMIT_DEPTH]) {
    ember_limits_refuse(limits, EMBER_LIMIT_DEPTH, &error);
    ember_profile_builder_fail(self->builder, error);
  }
}

static void
keep_pending(Parser *self, const EmberLineIndex *lines, const EmberPerfRecord *record,
             guint64 first_line)
{
  EmberText text = ember_line_index_span(lines, record->line, record->end_line);
  gsize capacity = self->pending->allocated_len;

  if (self->pending->len == 0) {
    self->pending_line = first_line + record->line;
    self->n_pending_frames = 0;
  }
  if (!record->is_closed)
    check_pending_depth(self, text);
  g_string_append_len(self->pending, text.data, (gssize)text.length);
  ember_profile_builder_charge(self->builder, self->pending->allocated_len - capacity);
  if (record->is_closed)
    flush_pending(self);
}

static void
commit_chunk(gpointer parser, gpointer data, guint64 first_line)
{
  Parser *self = parser;
  const EmberPerfChunk *chunk = data;

  ember_perf_stacks_expect(self->stacks, chunk);
  for (guint i = 0; i < chunk->records->len; i++) {
    const EmberPerfRecord *record = &g_array_index(chunk->records, EmberPerfRecord, i);

    if (i == 0 || !record->is_closed)
      keep_pending(self, &chunk->lines, record, first_line);
    else
      add_record(self, chunk, i, first_line);
  }
}

/* Whether the text stops within a header or a frame, which would end in its module. */
static gboolean
stops_mid_line(Parser *self)
{
  EmberText text = {self->pending->str, self->pending->len};
  const char *newline = memrchr(text.data, '\n', text.length);
  EmberText line = ember_text_after(text, newline ? newline + 1 - text.data : 0);
  EmberPerfHeader unused;
  EmberPerfLineType type = ember_perf_classify(&self->layout, line, &unused);

  if (type == EMBER_PERF_HEADER && !self->layout.has_call_chains && ember_text_find(line, ") "))
    return FALSE;
  return (type == EMBER_PERF_HEADER || type == EMBER_PERF_FRAME) &&
         ember_perf_stacks_have_modules(self->stacks) &&
         !ember_text_has_suffix(ember_text_trim(line), ")");
}

/* A stack that is cut off has lost its outer frames, and would stand under a false root. */
static void
add_last_record(Parser *self, gboolean is_cut_short)
{
  if (self->pending->len == 0)
    return;
  if ((is_cut_short && self->layout.has_call_chains) || stops_mid_line(self))
    ember_profile_builder_warn(self->builder, self->pending_line,
                               _("Skipped the last sample, which is cut short."));
  else
    flush_pending(self);
}

static EmberPerfLayout
survey(EmberInput *input)
{
  EmberText head = ember_input_peek(input, SURVEY_SIZE);
  EmberPerfLayout layout = {0};

  /* The comments of --header grow with the number of processors. */
  while (ember_text_has_prefix(head, "# ") || ember_text_has_prefix(head, "#\n")) {
    EmberText comment;

    if (!ember_input_next_line(input, &comment))
      return layout;
    head = ember_input_peek(input, SURVEY_SIZE);
  }
  return ember_perf_survey((EmberText){head.data, MIN(head.length, SURVEY_SIZE)});
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  static const EmberChunkFuncs funcs = {new_chunk, ember_perf_chunk_free, ember_perf_chunk_scan,
                                        commit_chunk};
  g_autoptr(EmberPerfMetrics) metrics = ember_perf_metrics_new(builder);
  g_autoptr(GString) pending = g_string_new(NULL);
  g_autoptr(GArray) cpu_labels = g_array_new(FALSE, TRUE, sizeof(EmberLabelSetId));
  Parser self = {builder, survey(input), .metrics = metrics, .cpu_labels = cpu_labels,
                 .pending = pending};
  g_autoptr(EmberPerfStacks) stacks =
      ember_perf_stacks_new(builder, &self.layout, ember_input_get_options(input)->keep_addresses);
  g_autoptr(EmberPerfChunk) pending_chunk = ember_perf_chunk_new(stacks);

  self.stacks = stacks;
  self.pending_chunk = pending_chunk;
  ember_input_parse_chunks(input, &funcs, &self);
  if (!ember_input_check(input, error))
    return FALSE;
  add_last_record(&self, ember_input_is_cut_short(input));
  ember_perf_metrics_finish(metrics);
  if (self.has_sums)
    ember_profile_builder_note(
        builder,
        _("perf sums off-CPU time over the whole recording, so its metrics have no time axis."));
  return TRUE;
}

static EmberConfidence
sniff(EmberText head)
{
  return ember_perf_survey(head).confidence;
}

const EmberFormat ember_format_perf_script = {"perf-script", N_("perf script"), sniff, parse};
