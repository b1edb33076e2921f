#include "parsers/formats/jfr/ember-jfr-calls.h"

typedef struct {
  guint64 address;
  gint64 time;
  gint64 size;
  EmberSampleId sample;
} HeapCall;

typedef struct {
  EmberThreadId thread;
  EmberSampleId sample;
  gint64 start;
  gint64 end;
  guint metric;
} TracedCall;

struct _EmberJfrCalls {
  EmberProfileBuilder *builder;
  GArray *heap_calls;
  GArray *traced_calls;
  gboolean has_frees;
};

EmberJfrCalls *
ember_jfr_calls_new(EmberProfileBuilder *builder)
{
  EmberJfrCalls *self = g_new(EmberJfrCalls, 1);

  *self = (EmberJfrCalls){builder, g_array_new(FALSE, FALSE, sizeof(HeapCall)),
                          g_array_new(FALSE, FALSE, sizeof(TracedCall))};
  return self;
}

void
ember_jfr_calls_free(EmberJfrCalls *self)
{
  g_array_unref(self->heap_calls);
  g_array_unref(self->traced_calls);
  g_free(self);
}

void
ember_jfr_calls_add_heap(EmberJfrCalls *self, EmberSampleId sample, guint64 address, gint64 time,
                         gint64 size)
{
  HeapCall call = {address, time, size, sample};

  if (ember_profile_builder_charge(self->builder, sizeof call))
    g_array_append_val(self->heap_calls, call);
  self->has_frees |= sample == EMBER_NONE;
}

void
ember_jfr_calls_add_traced(EmberJfrCalls *self, EmberSampleId sample, guint metric, gint64 start,
                           gint64 end)
{
  if (!ember_profile_builder_charge(self->builder, sizeof(TracedCall)))
    return;

  TracedCall call = {ember_profile_builder_peek(self->builder)->sample_thread[sample], sample,
                     start, end, metric};
  g_array_append_val(self->traced_calls, call);
}

static int
compare_heap_calls(gconstpointer a, gconstpointer b)
{
  const HeapCall *left = a, *right = b;

  if (left->address != right->address)
    return left->address < right->address ? -1 : 1;
  return (left->time > right->time) - (left->time < right->time);
}

/* Events are not in time order, so what became of an address is known only at the end. */
static void
add_unfreed(EmberJfrCalls *self)
{
  guint metric =
      ember_profile_builder_metric(self->builder, "profiler.Unfreed", EMBER_UNIT_BYTES, NULL);

  g_array_sort(self->heap_calls, compare_heap_calls);
  for (guint i = 0; i < self->heap_calls->len; i++) {
    const HeapCall *call = &g_array_index(self->heap_calls, HeapCall, i);
    gboolean is_last = i + 1 == self->heap_calls->len || call[1].address != call->address;

    if (is_last && call->sample != EMBER_NONE)
      ember_profile_builder_add_value(self->builder, call->sample, metric, call->size);
  }
}

/* Callers first. An event is written when its call ends, so of two equals the later is the caller.
 */
static int
compare_traced_calls(gconstpointer a, gconstpointer b)
{
  const TracedCall *left = a, *right = b;

  if (left->thread != right->thread)
    return left->thread < right->thread ? -1 : 1;
  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  if (left->end != right->end)
    return left->end > right->end ? -1 : 1;
  return (left->sample < right->sample) - (left->sample > right->sample);
}

/* A call's duration includes the traced calls that it makes, which have samples of their own. */
static void
subtract_traced_callees(EmberJfrCalls *self)
{
  g_autofree const TracedCall **open = g_new(const TracedCall *, self->traced_calls->len);
  guint depth = 0;

  g_array_sort(self->traced_calls, compare_traced_calls);
  for (guint i = 0; i < self->traced_calls->len; i++) {
    TracedCall *call = &g_array_index(self->traced_calls, TracedCall, i);

    while (depth > 0 &&
           (open[depth - 1]->thread != call->thread || open[depth - 1]->end <= call->start))
      depth--;
    if (depth > 0) {
      call->end = MIN(call->end, open[depth - 1]->end);
      ember_profile_builder_add_value(self->builder, open[depth - 1]->sample, call->metric,
                                      call->start - call->end);
    }
    open[depth++] = call;
  }
}

void
ember_jfr_calls_finish(EmberJfrCalls *self)
{
  subtract_traced_callees(self);
  if (self->has_frees)
    add_unfreed(self);
}
