/* The samples in a trace: V8's profiles in chunks, and the format's own. */
#include "parsers/ember-format.h"
#include "parsers/formats/trace-event/ember-trace-event.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>
#include <math.h>

/* About what an empty EmberV8Profile costs. */
#define PART_SIZE 512
/* In nanoseconds. A profile that starts this far from its event is on another clock. */
#define LONGEST_DELAY 60e9

struct _EmberTraceSamples {
  EmberProfileBuilder *builder;
  EmberTraceThreads *threads;
  GArray *parts;
  GArray *samples;
  EmberScripts scripts;
  EmberV8Profile *frames; /* the dictionary has the shape of V8's tree: ids, parents and frames */
};

static void
clear_part(gpointer data)
{
  ember_v8_profile_free(((EmberTraceV8Part *)data)->data);
}

EmberTraceSamples *
ember_trace_samples_new(EmberProfileBuilder *builder, EmberTraceThreads *threads)
{
  EmberTraceSamples *self = g_new0(EmberTraceSamples, 1);

  self->builder = builder;
  self->threads = threads;
  self->parts = g_array_new(FALSE, FALSE, sizeof(EmberTraceV8Part));
  self->samples = g_array_new(FALSE, FALSE, sizeof(EmberTraceSample));
  self->scripts = ember_scripts_init(builder);
  self->frames = ember_v8_profile_new(&self->scripts);
  g_array_set_clear_func(self->parts, clear_part);
  return self;
}

void
ember_trace_samples_free(EmberTraceSamples *self)
{
  g_array_unref(self->parts);
  g_array_unref(self->samples);
  ember_v8_profile_free(self->frames);
  ember_scripts_clear(&self->scripts);
  g_free(self);
}

/* V8's profiles */

void
ember_trace_samples_add_v8(EmberTraceSamples *self, EmberTraceV8Part part)
{
  ember_profile_builder_charge(self->builder, PART_SIZE);
  g_array_append_val(self->parts, part);
}

/* Brings each profile's parts together, in time order. */
static int
compare_parts(gconstpointer a, gconstpointer b)
{
  const EmberTraceV8Part *first = a, *second = b;

  if (first->owner.pid != second->owner.pid)
    return first->owner.pid < second->owner.pid ? -1 : 1;
  if (first->id != second->id)
    return first->id < second->id ? -1 : 1;
  if (first->time != second->time)
    return first->time < second->time ? -1 : 1;
  return (int)first->role - (int)second->role;
}

static gboolean
continues(const EmberTraceV8Part *part, const EmberTraceV8Part *first)
{
  return part->role == EMBER_TRACE_V8_CHUNK && first->role != EMBER_TRACE_V8_WHOLE &&
         part->owner.pid == first->owner.pid && part->id == first->id;
}

/* A whole profile, and the time that it covers. */
typedef struct {
  const EmberTraceV8Part *head;
  double start;
  double end;
  gboolean is_repeat;
} Run;

static Run
measure_run(const EmberTraceV8Part *head)
{
  Run run = {head, (double)head->data->start, (double)head->data->start};

  for (guint i = 0; i < head->data->deltas->len; i++)
    run.end += (double)g_array_index(head->data->deltas, gint64, i);
  return run;
}

static int
compare_runs(gconstpointer a, gconstpointer b)
{
  const Run *first = a, *second = b;

  if (first->head->owner.pid != second->head->owner.pid)
    return first->head->owner.pid < second->head->owner.pid ? -1 : 1;
  if (first->head->owner.tid != second->head->owner.tid)
    return first->head->owner.tid < second->head->owner.tid ? -1 : 1;
  return (first->start > second->start) - (first->start < second->start);
}

/* Only a Profile event is on the thread that is sampled; chunks are on the sampler's. */
static gboolean
is_same_time(const Run *earlier, const Run *later)
{
  double overlap = fmin(earlier->end, later->end) - later->start;

  return earlier->head->role == EMBER_TRACE_V8_START && later->head->role == EMBER_TRACE_V8_START &&
         earlier->head->owner.pid == later->head->owner.pid &&
         earlier->head->owner.tid == later->head->owner.tid &&
         overlap > fmin(earlier->end - earlier->start, later->end - later->start) / 2;
}

static gboolean
is_preferred(const Run *run, const Run *other)
{
  if (run->head->source != other->head->source)
    return run->head->source > other->head->source;
  return run->end - run->start > other->end - other->start;
}

/* Tracing and an open inspector each sample the thread, and their sum would count its time twice.
 */
static void
add_runs(EmberTraceSamples *self, GArray *runs)
{
  Run *kept = NULL;

  g_array_sort(runs, compare_runs);
  for (guint i = 0; i < runs->len; i++) {
    Run *run = &g_array_index(runs, Run, i);

    if (kept && is_same_time(kept, run))
      (is_preferred(run, kept) ? kept : run)->is_repeat = TRUE;
    if (!run->is_repeat)
      kept = run;
  }
  for (guint i = 0; i < runs->len; i++) {
    const Run *run = &g_array_index(runs, Run, i);

    if (run->is_repeat)
      ember_profile_builder_note(
          self->builder, _("A thread was sampled by two profilers at once; only one is counted."));
    else
      ember_v8_profile_add_samples(run->head->data,
                                   ember_trace_threads_get(self->threads, run->head->owner), "cpu");
  }
}

/* Moves a profile that counts from an origin of its own to the time of its event. */
static void
set_start(const EmberTraceV8Part *head)
{
  EmberV8Profile *profile = head->data;

  if (profile->start == EMBER_UNKNOWN ||
      (head->role == EMBER_TRACE_V8_START && head->time != EMBER_UNKNOWN &&
       fabs((double)profile->start - (double)head->time) > LONGEST_DELAY))
    profile->start = head->time;
}

static void
add_v8_profiles(EmberTraceSamples *self)
{
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
  EmberFaultCount uneven = {0};

  g_array_sort(self->parts, compare_parts);
  for (guint i = 0; i < self->parts->len;) {
    const EmberTraceV8Part *first = &g_array_index(self->parts, EmberTraceV8Part, i++);

    set_start(first);
    for (; i < self->parts->len; i++) {
      const EmberTraceV8Part *part = &g_array_index(self->parts, EmberTraceV8Part, i);
      if (!continues(part, first))
        break;
      if (part->data->samples->len != part->data->deltas->len)
        ember_fault_count_add(&uneven, 0);
      ember_v8_profile_append(first->data, part->data);
    }

    Run run = measure_run(first);
    if (first->data->samples->len > 0)
      g_array_append_val(runs, run);
  }
  add_runs(self, runs);
  ember_fault_count_warn(&uneven, self->builder,
                         ngettext("%lu profile chunk has unequal numbers of samples and times.",
                                  "%lu profile chunks have unequal numbers of samples and times.",
                                  uneven.count));
}

/* The format's own samples */

void
ember_trace_samples_add(EmberTraceSamples *self, EmberTraceSample sample)
{
  if (ember_profile_builder_charge(self->builder, sizeof sample))
    g_array_append_val(self->samples, sample);
}

static void
read_frame(EmberTraceSamples *self, EmberJson *json, gint64 id)
{
  EmberV8Node node = {id, EMBER_UNKNOWN, 0, {EMBER_NONE, EMBER_ROOT}};
  g_autofree char *name = NULL;
  g_autofree char *category = NULL;
  EmberText key;

  if (!ember_json_enter_object(json))
    return;
  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "name"))
      ember_json_read_dup(json, &name, NULL);
    else if (ember_text_is(key, "category"))
      ember_json_read_dup(json, &category, NULL);
    else if (ember_text_is(key, "parent"))
      node.parent_id = ember_trace_threads_read_id(self->threads, json);
    else
      ember_json_skip(json);
  }

  EmberFunctionInfo info = {ember_text(name && *name ? name : "(unnamed)"), ember_text(category)};
  node.link.frame = ember_profile_builder_frame(
      self->builder, ember_profile_builder_function(self->builder, &info), 0, EMBER_KIND_UNKNOWN);
  if (ember_profile_builder_charge(self->builder, sizeof node))
    g_array_append_val(self->frames->nodes, node);
}

void
ember_trace_samples_read_frames(EmberTraceSamples *self, EmberJson *json)
{
  EmberText key;

  if (ember_json_enter_object(json)) {
    while (ember_json_next_key(json, &key))
      read_frame(self, json, ember_trace_threads_id_from_text(self->threads, key));
  }
}

static void
add_own_samples(EmberTraceSamples *self)
{
  g_autofree EmberStackId *stacks = ember_v8_profile_resolve(self->frames);
  guint metric = ember_add_metric(self->builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU);
  EmberFaultCount skipped = {0};

  for (guint i = 0; i < self->samples->len; i++) {
    const EmberTraceSample *given = &g_array_index(self->samples, EmberTraceSample, i);
    guint32 node = ember_v8_profile_find(self->frames, given->frame_id);
    if (node == EMBER_NONE || given->time == EMBER_UNKNOWN || given->weight == EMBER_UNKNOWN) {
      ember_fault_count_add(&skipped, given->line);
      continue;
    }

    EmberSampleId sample = ember_profile_builder_sample(
        self->builder, stacks[node], ember_trace_threads_get(self->threads, given->owner));
    ember_profile_builder_add_value(self->builder, sample, metric, given->weight);
    ember_profile_builder_set_time(self->builder, sample, given->time, 0);
    ember_profile_builder_set_labels(self->builder, sample, given->labels);
  }
  ember_fault_count_warn(&skipped, self->builder,
                         ngettext("Skipped %lu sample with no known stack frame, time or weight.",
                                  "Skipped %lu samples with no known stack frame, time or weight.",
                                  skipped.count));
}

void
ember_trace_samples_finish(EmberTraceSamples *self)
{
  add_v8_profiles(self);
  if (self->samples->len > 0)
    add_own_samples(self);
}
