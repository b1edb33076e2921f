/* Cuts each thread's samples or traced calls into slices. */
#include "model/time/ember-timeline.h"

#include "model/time/ember-sampling.h"

typedef struct {
  EmberTimeline *timeline;
  const EmberCallTree *tree;
  GCancellable *cancellable;
  gboolean from_spans;
  gint64 interval;
  const EmberThreadId *lanes;
  guint32 *shared;
  guint32 *headroom;
  gsize room; /* for slices */

  EmberTrack *track;
  guint32 most_shared; /* what the next slice may share at most */
} Cutter;

static void
reserve(Cutter *cutter, gsize room)
{
  EmberTimeline *self = cutter->timeline;
  cutter->room = room;
  self->start = g_renew(gint64, self->start, room);
  self->end = g_renew(gint64, self->end, room);
  self->node = g_renew(EmberNodeId, self->node, room);
  cutter->shared = g_renew(guint32, cutter->shared, room);
  cutter->headroom = g_renew(guint32, cutter->headroom, room);
}

static void
add_slice(Cutter *cutter, gint64 start, gint64 end, EmberNodeId node)
{
  EmberTimeline *self = cutter->timeline;
  guint32 level = node == EMBER_NONE ? 0 : self->ancestry.level[node];
  if (level == 0) {
    cutter->most_shared = 0;
    return;
  }

  gsize slice = self->n_slices++;
  if (slice == cutter->room)
    reserve(cutter, slice * 2);
  guint32 shared = 0;
  if (cutter->most_shared > 0 && self->end[slice - 1] == start)
    shared = ember_ancestry_count_shared(&self->ancestry, node, self->node[slice - 1]);
  self->start[slice] = start;
  self->end[slice] = end;
  self->node[slice] = node;
  cutter->shared[slice] = MIN(shared, cutter->most_shared);
  cutter->headroom[slice] = G_MAXUINT32 - level;
  cutter->most_shared = G_MAXUINT32;

  cutter->track->depth = MAX(cutter->track->depth, level);
  cutter->track->busy += end - start;
  self->extent = MAX(self->extent, end);
}

/* Adds what the query's labels and markers leave of a sample or span. Markers cut what lasts, and
 * keep or remove an instant whole. */
static void
add_item(Cutter *cutter, gint64 start, gint64 end, guint32 item)
{
  const EmberCallTree *tree = cutter->tree;
  EmberNodeId node = ember_call_tree_find_end(tree, item);
  if (!tree->windows) {
    add_slice(cutter, start, end, node);
    return;
  }
  gboolean lasts =
      end > start && (cutter->from_spans ||
                      (cutter->timeline->axis == EMBER_AXIS_EXACT && tree->metric->is_spread));
  for (EmberRange rest = {TRUE, start, lasts ? end : start + 1}, part; ember_windows_next(
           tree->windows, ember_profile_get_owner(tree->profile, item), &rest, &part);)
    add_slice(cutter, part.from, lasts ? part.to : end, node);
}

/* Samples */

static int
compare_times(gconstpointer a, gconstpointer b, gpointer data)
{
  const gint64 *times = data;
  gint64 first = times[*(const guint32 *)a];
  gint64 second = times[*(const guint32 *)b];
  return (first > second) - (first < second);
}

static void
sort_by_time(guint32 *samples, gsize count, gint64 *times)
{
  for (gsize i = 1; i < count; i++) {
    if (times[samples[i]] < times[samples[i - 1]]) {
      g_qsort_with_data(samples, count, sizeof *samples, compare_times, times);
      return;
    }
  }
}

/* `next` is the time of the thread's next sample. */
static gint64
find_sample_end(const Cutter *cutter, EmberSampleId sample, gint64 next)
{
  const EmberProfile *profile = cutter->tree->profile;
  gint64 start = profile->sample_time[sample];
  if (cutter->timeline->axis == EMBER_AXIS_EXACT)
    return MIN(start + profile->sample_duration[sample], next);
  /* A late sample is jitter, but once one is missing the thread was not running. */
  gboolean is_on_time = next - start <= cutter->interval * 2 - cutter->interval / 4;
  return is_on_time ? next : start + cutter->interval;
}

static void
cut_samples(Cutter *cutter, guint32 *samples, gsize count)
{
  const EmberCallTree *tree = cutter->tree;
  gint64 *times = tree->profile->sample_time;
  gboolean has_times = cutter->timeline->axis != EMBER_AXIS_ORDER;
  if (has_times)
    sort_by_time(samples, count, times);

  gint64 end = 0;
  for (gsize i = 0; i < count && !ember_sampling_is_cancelled(i, cutter->cancellable); i++) {
    EmberSampleId sample = samples[i];
    gint64 start = has_times ? times[sample] : end;
    if (has_times)
      end = find_sample_end(cutter, sample, i + 1 < count ? times[samples[i + 1]] : G_MAXINT64);
    else
      end += ABS(tree->metric->values[sample]);
    add_item(cutter, start, end, sample);
  }
}

/* Traced calls */

/* Gives the time from `*now` to `until` to the innermost open span. */
static void
advance(Cutter *cutter, GArray *open, gint64 *now, gint64 until)
{
  if (until <= *now)
    return;
  if (open->len > 0) {
    guint32 span = g_array_index(open, guint32, open->len - 1);
    add_item(cutter, *now, until, cutter->tree->profile->n_samples + span);
  }
  *now = until;
}

/* Closes the spans that end before `next` (nullable) starts. */
static void
close_spans(Cutter *cutter, GArray *open, gint64 *now, const EmberSpan *next)
{
  while (open->len > 0) {
    const EmberSpan *span =
        &cutter->tree->profile->spans[g_array_index(open, guint32, open->len - 1)];
    /* An instant at the very end of a call is within it only if its stack says so. */
    if (next && (span->end > next->start ||
                 (span->end >= next->end &&
                  cutter->tree->profile->stack_parent[next->stack] == span->stack)))
      return;
    advance(cutter, open, now, span->end);
    g_array_set_size(open, open->len - 1);
  }
}

static void
cut_spans(Cutter *cutter, const guint32 *spans, gsize count)
{
  const EmberProfile *profile = cutter->tree->profile;
  const EmberShape *shape = cutter->tree->shape;
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint32));
  gint64 now = 0;

  for (gsize i = 0; i < count && !ember_sampling_is_cancelled(i, cutter->cancellable); i++) {
    const EmberSpan *span = &profile->spans[spans[i]];
    close_spans(cutter, open, &now, span);
    advance(cutter, open, &now, span->start);
    g_array_append_val(open, spans[i]);

    EmberNodeId node = shape->span_node[spans[i]];
    gboolean is_folded = shape->is_folded && shape->is_folded[(gsize)profile->n_samples + spans[i]];
    guint32 level = node == EMBER_NONE ? 0 : cutter->timeline->ancestry.level[node];
    if (level == 0 || is_folded)
      continue;
    /* A new call, even if its neighbour has the same stack. */
    cutter->most_shared = MIN(cutter->most_shared, level - 1);
    if (span->end <= now)
      add_item(cutter, now, now, profile->n_samples + spans[i]);
  }
  close_spans(cutter, open, &now, NULL);
}

/* Threads */

/* The track that a span or sample belongs in, or EMBER_NONE. */
static EmberThreadId
get_owner(const Cutter *cutter, guint32 item)
{
  const EmberCallTree *tree = cutter->tree;
  const EmberProfile *profile = tree->profile;
  if (!cutter->from_spans && tree->metric->values[item] == 0)
    return EMBER_NONE;
  EmberThreadId thread =
      cutter->from_spans ? profile->spans[item].thread : profile->sample_thread[item];
  return tree->thread_is_kept[thread] ? cutter->lanes[thread] : EMBER_NONE;
}

/* A counting sort, which keeps the file's order. Thread t gets [ends[t - 1], ends[t]). */
static guint32 *
group_by_thread(const Cutter *cutter, guint32 n_items, guint32 *ends)
{
  for (guint32 i = 0; i < n_items; i++) {
    EmberThreadId owner = get_owner(cutter, i);
    if (owner != EMBER_NONE)
      ends[owner + 1]++;
  }
  for (EmberThreadId thread = 0; thread < cutter->tree->profile->n_threads; thread++)
    ends[thread + 1] += ends[thread];

  guint32 *items = g_new0(guint32, (gsize)n_items + 1);
  for (guint32 i = 0; i < n_items; i++) {
    EmberThreadId owner = get_owner(cutter, i);
    if (owner != EMBER_NONE)
      items[ends[owner]++] = i;
  }
  return items;
}

static void
cut_threads(Cutter *cutter, guint32 n_items)
{
  EmberTimeline *self = cutter->timeline;
  guint32 n_threads = cutter->tree->profile->n_threads;
  g_autofree guint32 *ends = g_new0(guint32, n_threads + 1);
  g_autofree guint32 *items = group_by_thread(cutter, n_items, ends);

  self->tracks = g_new(EmberTrack, n_threads);
  for (EmberThreadId thread = 0; thread < n_threads; thread++) {
    guint32 first = thread > 0 ? ends[thread - 1] : 0;
    cutter->track = &self->tracks[self->n_tracks];
    *cutter->track = (EmberTrack){.thread = thread, .first = self->n_slices};
    cutter->most_shared = 0;
    if (cutter->from_spans)
      cut_spans(cutter, items + first, ends[thread] - first);
    else
      cut_samples(cutter, items + first, ends[thread] - first);
    cutter->track->last = self->n_slices;
    self->n_tracks += cutter->track->last > cutter->track->first;
  }
}

static int
compare_tracks(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberTrack *first = a;
  const EmberTrack *second = b;
  return (first->busy < second->busy) - (first->busy > second->busy);
}

EmberTimeline *
ember_timeline_new(EmberCallTree *tree, GCancellable *cancellable)
{
  const EmberProfile *profile = tree->profile;
  g_return_val_if_fail(tree->metric->timing != EMBER_TIMING_NONE, NULL);

  g_autoptr(EmberTimeline) self = g_atomic_rc_box_new0(EmberTimeline);
  g_autofree EmberThreadId *lanes = ember_sampling_list_lanes(profile);
  Cutter cutter = {self, tree, cancellable, .lanes = lanes};
  gboolean has_times = tree->metric->timing == EMBER_TIMING_TIMES;
  cutter.from_spans =
      has_times && profile->n_spans > 0 && tree->metric == &profile->metrics[profile->span_metric];
  self->tree = g_object_ref(tree);
  self->extent = has_times ? MAX(profile->duration, 1) : 1;
  self->axis = has_times ? EMBER_AXIS_EXACT : EMBER_AXIS_ORDER;
  if (has_times && !cutter.from_spans && !ember_sampling_has_durations(tree)) {
    self->axis = EMBER_AXIS_SAMPLED;
    cutter.interval = ember_sampling_get_interval(tree);
  }
  ember_ancestry_init(&self->ancestry, tree);

  /* A span makes at most one slice as it opens and one as it closes, or is an instant itself. */
  guint32 n_items = cutter.from_spans ? profile->n_spans : profile->n_samples;
  reserve(&cutter, (gsize)n_items * (cutter.from_spans ? 2 : 1));

  cut_threads(&cutter, n_items);
  self->shared = ember_minima_new(cutter.shared, self->n_slices);
  self->headroom = ember_minima_new(cutter.headroom, self->n_slices);
  g_qsort_with_data(self->tracks, self->n_tracks, sizeof(EmberTrack), compare_tracks, NULL);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&self);
}

EmberTimeline *
ember_timeline_ref(EmberTimeline *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_timeline(gpointer data)
{
  EmberTimeline *self = data;
  ember_ancestry_clear(&self->ancestry);
  ember_minima_free(self->shared);
  ember_minima_free(self->headroom);
  g_free(self->tracks);
  g_free(self->start);
  g_free(self->end);
  g_free(self->node);
  g_object_unref(self->tree);
}

void
ember_timeline_unref(EmberTimeline *self)
{
  g_atomic_rc_box_release_full(self, clear_timeline);
}

EmberMinima *
ember_timeline_find_hits(const EmberTimeline *self, const guint8 *functions)
{
  const EmberShape *shape = self->tree->shape;
  g_autofree guint32 *of_node = g_new(guint32, shape->n_nodes);
  of_node[EMBER_ROOT] = G_MAXUINT32;
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    guint32 level = self->ancestry.level[node];
    guint32 own = level > 0 && functions[shape->function[node]] ? level : G_MAXUINT32;
    of_node[node] = MIN(of_node[shape->parent[node]], own);
  }

  guint32 *of_slice = g_new(guint32, self->n_slices);
  for (gsize i = 0; i < self->n_slices; i++)
    of_slice[i] = of_node[self->node[i]];
  return ember_minima_new(of_slice, self->n_slices);
}
