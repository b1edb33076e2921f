/* Turns the enter and leave events of a trace into spans, and into samples of their self time.
 *
 * Each thread goes through three steps: its marks are paired into calls, the calls are sorted and
 * made to nest, and a last walk hands them to the builder. */
#include "parsers/adapters/ember-slices.h"

#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

#define NEVER G_MAXINT64
/* Rounding a start and a duration to nanoseconds separately can make this much of an overlap. */
#define ROUNDING 1

typedef struct {
  gint64 time;
  EmberFrameId frame;
  guint32 line : 31;
  guint32 is_enter : 1;
  EmberLabelSetId labels;
} Mark;

typedef struct {
  gint64 start;
  gint64 end;
  EmberFrameId frame;
  guint32 line;
  guint32 order; /* its index before sorting */
  guint32 after; /* for a pair of marks, the order of the first call entered after it was left */
  EmberLabelSetId labels;
} Call;

typedef struct {
  EmberThreadId thread;
  GArray *marks;
  GArray *calls;
  gint64 last_time;
} Track;

struct _EmberSlices {
  EmberProfileBuilder *builder;
  guint metric;
  gboolean is_timed;
  gboolean expects_order;
  guint decimals;
  GPtrArray *tracks;
  GHashTable *track_of_thread;
  Track *current;
  EmberFaultCount out_of_range, out_of_order, unopened, misnamed, unended, overlapping;
};

static void
track_free(gpointer data)
{
  Track *track = data;

  g_clear_pointer(&track->marks, g_array_unref);
  g_clear_pointer(&track->calls, g_array_unref);
  g_free(track);
}

EmberSlices *
ember_slices_new_untimed(EmberProfileBuilder *builder, guint metric, guint decimals)
{
  EmberSlices *self = g_new0(EmberSlices, 1);

  self->builder = builder;
  self->metric = metric;
  self->decimals = decimals;
  self->tracks = g_ptr_array_new_with_free_func(track_free);
  self->track_of_thread = g_hash_table_new(NULL, NULL);
  return self;
}

EmberSlices *
ember_slices_new(EmberProfileBuilder *builder, guint metric)
{
  EmberSlices *self = ember_slices_new_untimed(builder, metric, 0);

  self->is_timed = TRUE;
  ember_profile_builder_set_spread(builder, metric);
  return self;
}

void
ember_slices_free(EmberSlices *self)
{
  g_hash_table_unref(self->track_of_thread);
  g_ptr_array_unref(self->tracks);
  g_free(self);
}

void
ember_slices_expect_order(EmberSlices *self)
{
  self->expects_order = TRUE;
}

/* Collecting */

static Track *
find_track(EmberSlices *self, EmberThreadId thread)
{
  Track *track = g_hash_table_lookup(self->track_of_thread, GUINT_TO_POINTER(thread));

  if (!track) {
    track = g_new(Track, 1);
    *track = (Track){thread, g_array_new(FALSE, FALSE, sizeof(Mark)),
                     g_array_new(FALSE, FALSE, sizeof(Call)), -EMBER_MAX_TIME};
    g_ptr_array_add(self->tracks, track);
    g_hash_table_insert(self->track_of_thread, GUINT_TO_POINTER(thread), track);
  }
  return track;
}

/* The event's track, or NULL if the event cannot be kept. */
static Track *
admit(EmberSlices *self, EmberSliceEvent event, gint64 duration)
{
  if (event.time < -EMBER_MAX_TIME || event.time > EMBER_MAX_TIME || duration < 0 ||
      duration > EMBER_MAX_TIME - event.time) {
    ember_fault_count_add(&self->out_of_range, event.line);
    return NULL;
  }
  if (!ember_profile_builder_charge(self->builder, sizeof(Call)))
    return NULL;
  if (!self->current || self->current->thread != event.thread)
    self->current = find_track(self, event.thread);
  if (self->expects_order && event.time < self->current->last_time)
    ember_fault_count_add(&self->out_of_order, event.line);
  self->current->last_time = MAX(self->current->last_time, event.time + duration);
  return self->current;
}

static guint32
shorten_line(guint64 line)
{
  return line <= G_MAXINT32 ? line : 0;
}

static void
add_mark(EmberSlices *self, EmberSliceEvent event, gboolean is_enter)
{
  Track *track = admit(self, event, 0);
  Mark mark = {event.time, event.frame, shorten_line(event.line), is_enter, event.labels};

  if (track)
    g_array_append_val(track->marks, mark);
}

void
ember_slices_enter(EmberSlices *self, EmberSliceEvent event)
{
  add_mark(self, event, TRUE);
}

void
ember_slices_leave(EmberSlices *self, EmberSliceEvent event)
{
  add_mark(self, event, FALSE);
}

void
ember_slices_complete(EmberSlices *self, EmberSliceEvent event, gint64 duration)
{
  Track *track = admit(self, event, duration);

  if (track) {
    Call call = {event.time,        event.time + duration, event.frame, shorten_line(event.line),
                 track->calls->len, .labels = event.labels};
    g_array_append_val(track->calls, call);
  }
}

/* Pairing */

static int
compare_marks(gconstpointer a, gconstpointer b)
{
  const Mark *first = a, *second = b;

  return (first->time > second->time) - (first->time < second->time);
}

static void
sort_marks(GArray *marks)
{
  for (guint i = 1; i < marks->len; i++) {
    if (g_array_index(marks, Mark, i - 1).time > g_array_index(marks, Mark, i).time) {
      g_array_sort(marks, compare_marks);
      return;
    }
  }
}

/* The open calls, as two kinds of linked stack: one of them all, and one per function. Pairing by
 * function makes the order of leaves within one instant irrelevant. Entries are indexes + 1. */
typedef struct {
  guint32 *below;
  guint32 *below_in_function;
  guint32 top;
  GHashTable *top_of_function;
} OpenCalls;

static gpointer
get_function_key(EmberSlices *self, EmberFrameId frame)
{
  return GUINT_TO_POINTER(ember_profile_builder_peek(self->builder)->frames[frame].function);
}

static void
pair_enter(EmberSlices *self, GArray *calls, OpenCalls *open, const Mark *mark)
{
  gpointer key = get_function_key(self, mark->frame);
  Call call = {mark->time, NEVER, mark->frame, mark->line, calls->len, .labels = mark->labels};

  open->below[calls->len] = open->top;
  open->below_in_function[calls->len] =
      GPOINTER_TO_UINT(g_hash_table_lookup(open->top_of_function, key));
  g_array_append_val(calls, call);
  open->top = calls->len;
  g_hash_table_insert(open->top_of_function, key, GUINT_TO_POINTER(open->top));
}

/* Takes the latest call of the frame's function that has not been left; 0 if there is none. */
static guint32
pop_function(EmberSlices *self, GArray *calls, OpenCalls *open, EmberFrameId frame)
{
  gpointer key = get_function_key(self, frame);
  guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(open->top_of_function, key));

  while (found && g_array_index(calls, Call, found - 1).after)
    found = open->below_in_function[found - 1];
  g_hash_table_insert(open->top_of_function, key,
                      GUINT_TO_POINTER(found ? open->below_in_function[found - 1] : 0));
  return found;
}

static void
pair_leave(EmberSlices *self, GArray *calls, OpenCalls *open, const Mark *mark)
{
  while (open->top && g_array_index(calls, Call, open->top - 1).end != NEVER)
    open->top = open->below[open->top - 1];

  guint32 left =
      mark->frame == EMBER_NONE ? open->top : pop_function(self, calls, open, mark->frame);
  if (left) {
    if (self->expects_order && left != open->top)
      ember_fault_count_add(&self->out_of_order, mark->line);
    g_array_index(calls, Call, left - 1).end = mark->time;
    g_array_index(calls, Call, left - 1).after = calls->len;
  } else if (open->top) {
    /* This stands unless a leave under the call's own name follows. */
    g_array_index(calls, Call, open->top - 1).end = mark->time;
    ember_fault_count_add(&self->misnamed, mark->line);
  } else {
    ember_fault_count_add(&self->unopened, mark->line);
  }
}

static void
pair_marks(EmberSlices *self, Track *track)
{
  gsize most = (gsize)track->calls->len + track->marks->len;
  g_autofree guint32 *below = g_new(guint32, most);
  g_autofree guint32 *below_in_function = g_new(guint32, most);
  g_autoptr(GHashTable) top_of_function = g_hash_table_new(NULL, NULL);
  OpenCalls open = {below, below_in_function, 0, top_of_function};

  sort_marks(track->marks);
  for (guint i = 0; i < track->marks->len; i++) {
    const Mark *mark = &g_array_index(track->marks, Mark, i);
    if (mark->is_enter)
      pair_enter(self, track->calls, &open, mark);
    else
      pair_leave(self, track->calls, &open, mark);
  }
  g_clear_pointer(&track->marks, g_array_unref);
}

/* Nesting */

/* By start, and the longer first; the sort is stable, so of two equals the earlier is the caller.
 */
static int
compare_calls(gconstpointer a, gconstpointer b)
{
  const Call *first = a, *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  return (first->end < second->end) - (first->end > second->end);
}

/* Calls that are in order stay so: sorting would move an empty call into its longer sibling. */
static void
sort_calls(GArray *calls)
{
  const Call *previous = NULL;

  for (guint i = 0; i < calls->len; i++) {
    const Call *call = &g_array_index(calls, Call, i);
    if ((previous && compare_calls(previous, call) > 0) ||
        (i > 0 && call[-1].start > call->start)) {
      g_array_sort(calls, compare_calls);
      return;
    }
    if (call->end > call->start || !call->after)
      previous = call;
  }
}

/* Whether `call` starts within `outer`. At its very end, only the order of the marks can tell. */
static gboolean
starts_within(const Call *call, const Call *outer)
{
  return call->start < outer->end ||
         (call->end == outer->end && call->order > outer->order && call->order < outer->after);
}

/* Makes `call`, which starts within `outer`, a callee or else a successor, whichever moves an end
 * least. Returns whether it is a callee. */
static gboolean
fit(EmberSlices *self, Call *call, Call *outer)
{
  if (call->end <= outer->end)
    return TRUE;
  if (call->end == NEVER) {
    call->end = outer->end;
    return TRUE;
  }

  gint64 overlap = outer->end - call->start;
  gint64 excess = call->end - outer->end;
  if (MIN(overlap, excess) > ROUNDING)
    ember_fault_count_add(&self->overlapping, call->line);
  if (overlap < excess)
    outer->end = call->start;
  else
    call->end = outer->end;
  return overlap >= excess;
}

/* Repairs the ends, and gives each call's depth, from 0. */
static guint32 *
nest_calls(EmberSlices *self, GArray *calls, gint64 end)
{
  guint32 *depths = g_new(guint32, calls->len);
  g_autofree Call **open = g_new(Call *, calls->len);
  guint32 depth = 0;

  for (guint i = 0; i < calls->len; i++) {
    Call *call = &g_array_index(calls, Call, i);
    if (call->end == NEVER)
      ember_fault_count_add(&self->unended, call->line);
    while (depth > 0 && !(starts_within(call, open[depth - 1]) && fit(self, call, open[depth - 1])))
      depth--;
    call->end = MIN(call->end, end);
    depths[i] = depth;
    open[depth++] = call;
  }
  return depths;
}

/* Handing over */

typedef struct {
  EmberSpan span;
  EmberLabelSetId labels;
} OpenSpan;

static void
add_self_time(EmberSlices *self, const OpenSpan *open, gint64 *now, gint64 until)
{
  gint64 length = until - *now;

  if (length <= 0)
    return;
  EmberSampleId sample =
      ember_profile_builder_sample(self->builder, open->span.stack, open->span.thread);
  if (open->labels)
    ember_profile_builder_set_labels(self->builder, sample, open->labels);
  ember_profile_builder_add_decimal(self->builder, sample, self->metric,
                                    (EmberDecimal){length, self->decimals});
  if (self->is_timed)
    ember_profile_builder_set_time(self->builder, sample, *now, length);
  *now = until;
}

static void
add_calls(EmberSlices *self, const Track *track, const guint32 *depths)
{
  g_autofree OpenSpan *open = g_new(OpenSpan, track->calls->len);
  guint32 depth = 0;
  gint64 now = 0;

  for (guint i = 0; i < track->calls->len; i++) {
    const Call *call = &g_array_index(track->calls, Call, i);
    for (; depth > depths[i]; depth--)
      add_self_time(self, &open[depth - 1], &now, open[depth - 1].span.end);
    if (depth > 0)
      add_self_time(self, &open[depth - 1], &now, call->start);

    EmberStackId caller = depth > 0 ? open[depth - 1].span.stack : EMBER_ROOT;
    open[depth] = (OpenSpan){{ember_profile_builder_stack(self->builder, caller, call->frame),
                              track->thread, call->start, call->end},
                             call->labels};
    if (self->is_timed) {
      guint32 span = ember_profile_builder_span(self->builder, self->metric, open[depth].span);

      if (call->labels)
        ember_profile_builder_set_span_labels(self->builder, span, call->labels);
    }
    now = call->start;
    depth++;
  }
  for (; depth > 0; depth--)
    add_self_time(self, &open[depth - 1], &now, open[depth - 1].span.end);
}

static void
warn(EmberSlices *self)
{
  ember_fault_count_warn(&self->out_of_range, self->builder,
                         ngettext("Skipped %lu event whose time or duration is impossible.",
                                  "Skipped %lu events whose time or duration is impossible.",
                                  self->out_of_range.count));
  ember_fault_count_warn(&self->out_of_order, self->builder,
                         ngettext("%lu event is out of order, and was put in its place.",
                                  "%lu events are out of order, and were put in their places.",
                                  self->out_of_order.count));
  ember_fault_count_warn(&self->unopened, self->builder,
                         ngettext("Skipped %lu end of a call that never began.",
                                  "Skipped %lu ends of calls that never began.",
                                  self->unopened.count));
  ember_fault_count_warn(
      &self->misnamed, self->builder,
      ngettext("%lu end names no open call, and was matched with the innermost one.",
               "%lu ends name no open call, and were matched with the innermost one.",
               self->misnamed.count));
  ember_fault_count_warn(
      &self->unended, self->builder,
      ngettext("%lu call never ends, and was ended with its caller or the trace.",
               "%lu calls never end, and were ended with their callers or the trace.",
               self->unended.count));
  ember_fault_count_warn(&self->overlapping, self->builder,
                         ngettext("Shortened %lu call that overlaps another without nesting.",
                                  "Shortened %lu calls that overlap others without nesting.",
                                  self->overlapping.count));
}

void
ember_slices_finish(EmberSlices *self, gint64 end)
{
  for (guint i = 0; i < self->tracks->len && ember_profile_builder_check(self->builder, NULL);
       i++) {
    Track *track = self->tracks->pdata[i];

    pair_marks(self, track);
    sort_calls(track->calls);
    g_autofree guint32 *depths =
        nest_calls(self, track->calls, CLAMP(end, track->last_time, EMBER_MAX_TIME));
    add_calls(self, track, depths);
    g_clear_pointer(&track->calls, g_array_unref);
  }
  warn(self);
}
