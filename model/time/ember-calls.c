/* Reads the calls back from a timeline. */
#include "model/time/ember-calls.h"

#define NO_CALL ((EmberCall){0})
/* The slices of a grain that are asked which stack stands for it. */
#define MOST_PROBES 9
/* How far from the pointer, in slices, a crowd's nearest call is looked for. */
#define FARTHEST_CALL 4096

/* The first index in [from, to) whose time is at least `time`, or `to`. It gallops, since the
 * answer is mostly near. */
static gsize
find_time(const gint64 *times, gsize from, gsize to, gint64 time)
{
  gsize stride = 1;
  for (; stride <= to - from && times[from + stride - 1] < time; stride *= 2)
    from += stride;
  to = MIN(to, from + stride);
  while (from < to) {
    gsize middle = from + (to - from) / 2;
    if (times[middle] < time)
      from = middle + 1;
    else
      to = middle;
  }
  return from;
}

/* The headroom of the slices that reach `level` is under this. */
static guint32
bound_for_level(guint32 level)
{
  return G_MAXUINT32 - level + 1;
}

EmberCall
ember_call_of_slice(const EmberTimeline *timeline, guint track, gsize slice, guint32 level)
{
  const EmberTrack *slices = &timeline->tracks[track];
  if (level == 0 || timeline->ancestry.level[timeline->node[slice]] < level)
    return NO_CALL;
  gsize first = ember_minima_find_last(timeline->shared, slices->first, slice + 1, level);
  gsize last = ember_minima_find_first(timeline->shared, slice + 1, slices->last, level);
  EmberNodeId node = ember_ancestry_climb(&timeline->ancestry, timeline->node[slice], level);
  return (EmberCall){track, level, node, timeline->start[first], timeline->end[last - 1],
                     first, last};
}

/* The call of the first (+1) or last (-1) slice in [from, to) that reaches `level`. */
static EmberCall
find_call(const EmberTimeline *timeline, guint track, guint32 level, gsize from, gsize to,
          int direction)
{
  guint32 bound = bound_for_level(level);
  gsize slice = direction > 0 ? ember_minima_find_first(timeline->headroom, from, to, bound)
                              : ember_minima_find_last(timeline->headroom, from, to, bound);
  return slice < to ? ember_call_of_slice(timeline, track, slice, level) : NO_CALL;
}

EmberCall
ember_call_at(const EmberTimeline *timeline, guint track, guint32 level, gint64 time, gint64 slack)
{
  const EmberTrack *slices = &timeline->tracks[track];
  gsize split = find_time(timeline->start, slices->first, slices->last, time + 1);
  EmberCall before = find_call(timeline, track, level, slices->first, split, -1);
  EmberCall after = find_call(timeline, track, level, split, slices->last, 1);
  gint64 behind = before.level ? time - before.end + 1 : G_MAXINT64;
  gint64 ahead = after.level ? after.start - time : G_MAXINT64;
  if (MIN(behind, ahead) > slack)
    return NO_CALL;
  return behind <= ahead ? before : after;
}

EmberCall
ember_call_get_neighbor(const EmberTimeline *timeline, const EmberCall *call, int direction)
{
  const EmberTrack *slices = &timeline->tracks[call->track];
  if (direction > 0)
    return find_call(timeline, call->track, call->level, call->last, slices->last, 1);
  return find_call(timeline, call->track, call->level, slices->first, call->first, -1);
}

EmberCall
ember_call_get_callee(const EmberTimeline *timeline, const EmberCall *call, gint64 time)
{
  gsize split = find_time(timeline->end, call->first, call->last, time + 1);
  EmberCall after = find_call(timeline, call->track, call->level + 1, split, call->last, 1);
  if (after.level)
    return after;
  return find_call(timeline, call->track, call->level + 1, call->first, split, -1);
}

EmberCall
ember_call_find(const EmberTimeline *timeline, const guint8 *marks, EmberFunctionId function,
                gint64 time)
{
  const EmberShape *shape = timeline->tree->shape;
  for (guint track = 0; track < timeline->n_tracks; track++) {
    const EmberTrack *slices = &timeline->tracks[track];
    gsize slice = find_time(timeline->end, slices->first, slices->last, time + 1);
    while (slice < slices->last && !marks[timeline->node[slice]])
      slice++;
    if (slice == slices->last)
      continue;

    /* Of recursive calls, the one where the marks begin. */
    guint32 level = 0;
    for (EmberNodeId node = timeline->node[slice]; node != EMBER_ROOT; node = shape->parent[node]) {
      if (shape->function[node] == function && (level == 0 || marks[node]))
        level = timeline->ancestry.level[node];
    }
    return ember_call_of_slice(timeline, track, slice, level);
  }
  return NO_CALL;
}

/* Sweeping */

typedef struct {
  gsize opened;     /* the slice at which the level's open call began */
  EmberPiece crowd; /* the last piece, which may yet grow, unless its level is 0 */
} Row;

typedef struct {
  const EmberSweep *sweep;
  EmberPieceFunc func;
  gpointer data;
  Row *rows;      /* from the sweep's first level on */
  guint32 n_open; /* levels up to this one have an open call */
} Sweeper;

static void
flush_crowd(const Sweeper *self, EmberPiece *crowd)
{
  if (crowd->level)
    self->func(crowd, self->data);
  crowd->level = 0;
}

/* A trace's calls stay apart once they can be seen. What samples make of a call is broken by each
 * sample that is missing, so there a gap too small to see parts nothing. */
static inline void
grow_crowd(const Sweeper *self, EmberPiece *crowd, EmberPiece piece)
{
  const EmberSweep *sweep = self->sweep;
  if (crowd->level && crowd->node == piece.node && piece.start - crowd->end < sweep->grain &&
      ((crowd->is_crowd && piece.is_crowd) || sweep->timeline->axis != EMBER_AXIS_EXACT)) {
    crowd->end = piece.end;
    crowd->is_crowd = TRUE;
    return;
  }
  flush_crowd(self, crowd);
  *crowd = piece;
}

/* Ends the calls deeper than `level` before `slice`. */
static void
close_calls(Sweeper *self, guint32 level, gsize slice)
{
  const EmberSweep *sweep = self->sweep;
  const EmberTimeline *timeline = sweep->timeline;
  EmberNodeId node = EMBER_NONE;
  for (; self->n_open > level && self->n_open >= sweep->first_level; self->n_open--) {
    Row *row = &self->rows[self->n_open - sweep->first_level];
    gint64 start = timeline->start[row->opened];
    gint64 end = timeline->end[slice - 1];
    node = ember_ancestry_climb(
        &timeline->ancestry, node == EMBER_NONE ? timeline->node[slice - 1] : node, self->n_open);
    grow_crowd(
        self, &row->crowd,
        (EmberPiece){self->n_open, node, row->opened, start, end, end - start < sweep->grain});
  }
  self->n_open = MIN(self->n_open, level);
}

/* The end of the brief slices that start in the same grain as `slice`. Grains are counted from time
 * 0, so that crowds keep their shape while the view pans. */
static gsize
find_group_end(const EmberSweep *sweep, gsize slice, gsize last)
{
  const EmberTimeline *timeline = sweep->timeline;
  if (sweep->grain == 0)
    return slice + 1;
  gint64 boundary = (timeline->start[slice] / sweep->grain + 1) * sweep->grain;
  gsize end = find_time(timeline->start, slice + 1, last, boundary);
  gboolean ends_wide = timeline->end[end - 1] - timeline->start[end - 1] >= sweep->grain;
  return ends_wide && end - 1 > slice ? end - 1 : end;
}

/* Nodes are numbered in preorder, so a subtree that holds most of the slices [from, to) holds their
 * median. Probes are even in time, which counts a slice by its length. */
static gsize
find_typical_slice(const EmberTimeline *timeline, gsize from, gsize to)
{
  gboolean is_few = timeline->axis == EMBER_AXIS_SAMPLED && to - from <= MOST_PROBES;
  gsize n_probes = is_few ? to - from : MOST_PROBES;
  gint64 step = (timeline->end[to - 1] - timeline->start[from]) / MOST_PROBES;
  gint64 time = timeline->start[from] + step / 2;
  gsize sorted[MOST_PROBES] = {from};
  gsize slice = from;

  for (gsize i = 0; i < n_probes; i++) {
    /* Samples are all about as long, and the gaps between them must not count. */
    if (timeline->axis == EMBER_AXIS_SAMPLED)
      slice = from + (to - from) * i / n_probes;
    else
      slice = find_time(timeline->end, slice, to - 1, time + step * (gint64)i + 1);
    gsize place = i;
    for (; place > 0 && timeline->node[sorted[place - 1]] > timeline->node[slice]; place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = slice;
  }
  return sorted[n_probes / 2];
}

static gsize
choose_slice(const EmberSweep *sweep, gsize from, gsize to)
{
  gsize typical = find_typical_slice(sweep->timeline, from, to);
  if (!sweep->hits || ember_minima_get(sweep->hits, typical) <= sweep->last_level)
    return typical;
  gsize hit = ember_minima_find_first(sweep->hits, from, to, sweep->last_level + 1);
  return hit < to ? hit : typical;
}

/* The slices [from, to) as a crowd at each level from `deepest` to `first_level`. */
static void
add_crowds(Sweeper *self, gsize from, gsize to, guint32 first_level, guint32 deepest)
{
  const EmberTimeline *timeline = self->sweep->timeline;
  gsize slice = choose_slice(self->sweep, from, to);
  EmberNodeId node = ember_ancestry_climb(&timeline->ancestry, timeline->node[slice], deepest);
  guint32 depth = timeline->ancestry.level[node];
  EmberPiece piece = {deepest, EMBER_NONE, slice, timeline->start[from], timeline->end[to - 1],
                      TRUE};

  for (; piece.level >= first_level; piece.level--) {
    if (piece.level <= depth) {
      piece.node = node;
      node = timeline->tree->shape->parent[node];
    }
    grow_crowd(self, &self->rows[piece.level - self->sweep->first_level].crowd, piece);
  }
}

/* Levels that last through the slices [from, to) are calls, and deeper ones a crowd. */
static void
sweep_group(Sweeper *self, gsize from, gsize to)
{
  const EmberSweep *sweep = self->sweep;
  const EmberTimeline *timeline = sweep->timeline;
  guint32 deepest = G_MAXUINT32 - ember_minima_get_least(timeline->headroom, from, to);
  guint32 lasting = ember_minima_get_least(timeline->shared, from + 1, to);
  deepest = MIN(deepest, sweep->last_level);
  lasting = MIN(lasting, deepest);

  close_calls(self, MIN(ember_minima_get(timeline->shared, from), lasting), from);
  for (guint32 level = MAX(self->n_open + 1, sweep->first_level); level <= lasting; level++)
    self->rows[level - sweep->first_level].opened = from;
  self->n_open = lasting;

  guint32 first_crowded = MAX(lasting + 1, sweep->first_level);
  if (first_crowded <= deepest)
    add_crowds(self, from, to, first_crowded, deepest);
}

/* The slices in view are [*from, *to). */
static void
find_slices(const EmberSweep *sweep, gsize *from, gsize *to)
{
  const EmberTrack *track = &sweep->timeline->tracks[sweep->track];
  *from = find_time(sweep->timeline->end, track->first, track->last, sweep->from);
  *to = find_time(sweep->timeline->start, *from, track->last, sweep->to + 1);
}

void
ember_sweep_calls(const EmberSweep *sweep, EmberPieceFunc func, gpointer data)
{
  if (sweep->first_level > sweep->last_level)
    return;
  guint32 n_rows = sweep->last_level - sweep->first_level + 1;
  g_autofree Row *rows = g_new0(Row, n_rows);
  Sweeper self = {sweep, func, data, rows};

  gsize slice, last;
  find_slices(sweep, &slice, &last);
  while (slice < last) {
    gsize end = find_group_end(sweep, slice, last);
    sweep_group(&self, slice, end);
    /* Nothing that happens below the last level shows. */
    if (self.n_open == sweep->last_level)
      end = ember_minima_find_first(sweep->timeline->shared, end, last, self.n_open);
    slice = end;
  }
  close_calls(&self, 0, last);
  for (guint32 i = 0; i < n_rows; i++)
    flush_crowd(&self, &rows[i].crowd);
}

static gboolean
is_slice_of(const EmberTimeline *timeline, const EmberPiece *piece, gsize slice)
{
  EmberNodeId node = timeline->node[slice];
  return node >= piece->node && node < timeline->tree->shape->end[piece->node] &&
         timeline->start[slice] >= piece->start && timeline->end[slice] <= piece->end;
}

EmberCall
ember_piece_get_call(const EmberSweep *sweep, const EmberPiece *piece, gint64 time)
{
  const EmberTimeline *timeline = sweep->timeline;
  const EmberTrack *track = &timeline->tracks[sweep->track];
  gsize middle = find_time(timeline->end, track->first, track->last - 1, time + 1);
  for (gsize away = 0; away < FARTHEST_CALL; away++) {
    if (middle + away < track->last && is_slice_of(timeline, piece, middle + away))
      return ember_call_of_slice(timeline, sweep->track, middle + away, piece->level);
    if (middle - track->first >= away && is_slice_of(timeline, piece, middle - away))
      return ember_call_of_slice(timeline, sweep->track, middle - away, piece->level);
  }
  return ember_call_of_slice(timeline, sweep->track, piece->slice, piece->level);
}

gboolean
ember_piece_is_call(const EmberSweep *sweep, const EmberPiece *piece, const EmberCall *call)
{
  gint64 slack = call->end - call->start >= sweep->grain ? 2 * sweep->grain : 0;
  return call->start - piece->start <= slack && piece->end - call->end <= slack;
}

void
ember_sweep_leaves(const EmberSweep *sweep, EmberPieceFunc func, gpointer data)
{
  const EmberTimeline *timeline = sweep->timeline;
  Sweeper self = {sweep, func, data};
  EmberPiece crowd = {0};
  gsize slice, last;
  find_slices(sweep, &slice, &last);
  while (slice < last) {
    gsize end = find_group_end(sweep, slice, last);
    gsize typical = end == slice + 1 ? slice : find_typical_slice(timeline, slice, end);
    grow_crowd(&self, &crowd,
               (EmberPiece){1, timeline->node[typical], typical, timeline->start[slice],
                            timeline->end[end - 1], TRUE});
    slice = end;
  }
  flush_crowd(&self, &crowd);
}

void
ember_sweep_hits(const EmberSweep *sweep, EmberPieceFunc func, gpointer data)
{
  const EmberTimeline *timeline = sweep->timeline;
  Sweeper self = {sweep, func, data};
  EmberPiece crowd = {0};
  gsize slice, last;
  if (!sweep->hits)
    return;
  find_slices(sweep, &slice, &last);
  while ((slice = ember_minima_find_first(sweep->hits, slice, last, G_MAXUINT32)) < last) {
    /* Whatever is on the stack stays there until its call ends. */
    guint32 level = ember_minima_get(sweep->hits, slice);
    gsize end = MAX(find_group_end(sweep, slice, last),
                    ember_minima_find_first(timeline->shared, slice + 1, last, level));
    grow_crowd(
        &self, &crowd,
        (EmberPiece){1, EMBER_NONE, slice, timeline->start[slice], timeline->end[end - 1], TRUE});
    slice = end;
  }
  flush_crowd(&self, &crowd);
}
