#include "model/time/ember-lanes.h"

#include "model/profile/ember-label-names.h"
#include "model/profile/ember-waiting.h"
#include "model/time/ember-sampling.h"
#include "model/tree/ember-label-figures.h"

/* More would push the threads out of the first view. */
#define MOST_NAMED_LANES 3
#define MOST_LEADING_COUNTERS 3

gboolean
ember_marker_is_pause(const EmberMarker *marker)
{
  /* Firefox's GCMajor is left out: the program runs between its slices. */
  static const char *const names[] = {EMBER_MARKER_GC_PAUSE, "GCSlice", "GCMinor", NULL};
  return marker->name[0] == 'G' && g_strv_contains(names, marker->name);
}

static gboolean
is_shown(const EmberCallTree *tree, const guint8 *run_is_kept, const EmberMarker *marker)
{
  return run_is_kept[marker->run] && marker->end >= 0 && marker->start <= tree->profile->duration &&
         (marker->thread == EMBER_NONE || tree->thread_is_kept[marker->thread]);
}

static void
append(GArray **row, EmberStretch stretch)
{
  if (!*row)
    *row = g_array_new(FALSE, FALSE, sizeof(EmberStretch));
  g_array_append_val(*row, stretch);
}

static void
add_marker(GArray **row, const EmberProfile *profile, guint32 id)
{
  append(row, (EmberStretch){profile->markers[id].start, profile->markers[id].end, id});
}

EmberStretches *
ember_markers_list(const EmberCallTree *tree, gboolean pauses)
{
  const EmberDuring *during = &tree->query->during;
  g_autofree guint8 *run_is_kept = ember_call_tree_find_kept_runs(tree);
  GArray *row = NULL;
  for (guint32 id = 0; id < tree->profile->n_markers; id++) {
    const EmberMarker *marker = &tree->profile->markers[id];
    if (is_shown(tree, run_is_kept, marker) && ember_marker_is_pause(marker) == pauses &&
        (pauses || !during->name ||
         (g_str_equal(marker->name, during->name) && ember_during_admits(during, marker))))
      add_marker(&row, tree->profile, id);
  }
  return ember_stretches_new(row);
}

/* Takes `markers`, which may be NULL. */
static void
add_lane(GArray *lanes, EmberLane lane, GArray *markers)
{
  GArray *rows[EMBER_MOST_MARKER_ROWS] = {NULL};
  gint64 ends[EMBER_MOST_MARKER_ROWS] = {0};
  for (guint i = 0; markers && i < markers->len; i++) {
    EmberStretch marker = g_array_index(markers, EmberStretch, i);
    guint row = 0;
    while (row + 1 < EMBER_MOST_MARKER_ROWS && rows[row] && ends[row] > marker.start)
      row++;
    append(&rows[row], marker);
    ends[row] = marker.end;
  }
  if (lane.kind == EMBER_LANE_MARKERS && !rows[1])
    g_clear_pointer(&rows[0], g_array_unref);
  for (; lane.n_rows < EMBER_MOST_MARKER_ROWS && rows[lane.n_rows]; lane.n_rows++)
    lane.rows[lane.n_rows] = ember_stretches_new(rows[lane.n_rows]);
  lane.markers = ember_stretches_new(markers);
  g_array_append_val(lanes, lane);
}

typedef struct {
  const char *name;
  gboolean is_pause;
  double length;
  guint lane;
} Name;

static int
compare_names(gconstpointer a, gconstpointer b)
{
  const Name *first = *(Name *const *)a, *second = *(Name *const *)b;
  if (first->is_pause != second->is_pause)
    return second->is_pause - first->is_pause;
  return (first->length < second->length) - (first->length > second->length);
}

/* Pauses and then the longest names get a lane each, and the rest share one. */
static void
add_marker_lanes(GArray *lanes, const EmberProfile *profile, const GArray *markers)
{
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autofree Name **name_of = g_new(Name *, markers->len);
  for (guint i = 0; i < markers->len; i++) {
    const EmberMarker *marker = &profile->markers[g_array_index(markers, EmberStretch, i).item];
    Name *name = g_hash_table_lookup(by_name, marker->name);
    if (!name) {
      name = g_memdup2(&(Name){marker->name, ember_marker_is_pause(marker)}, sizeof(Name));
      g_hash_table_insert(by_name, (gpointer)marker->name, name);
      g_ptr_array_add(names, name);
    }
    name->length += (double)(marker->end - marker->start);
    name_of[i] = name;
  }
  g_ptr_array_sort(names, compare_names);
  for (guint i = 0; i < names->len; i++)
    ((Name *)names->pdata[i])->lane = MIN(i, MOST_NAMED_LANES);

  GArray *rows[MOST_NAMED_LANES + 1] = {NULL};
  for (guint i = 0; i < markers->len; i++)
    append(&rows[name_of[i]->lane], g_array_index(markers, EmberStretch, i));
  for (guint i = 0; i <= MOST_NAMED_LANES && i < names->len; i++) {
    gboolean is_mixed = i == MOST_NAMED_LANES && names->len > i + 1;
    const char *name = is_mixed ? NULL : ((Name *)names->pdata[i])->name;
    add_lane(lanes, (EmberLane){EMBER_LANE_MARKERS, EMBER_NONE, EMBER_NONE, name}, rows[i]);
  }
}

/* Those of the kept runs from the `first`, up to the `last`. */
static void
add_counter_lanes(GArray *lanes, const EmberProfile *profile, const guint8 *run_is_kept,
                  guint32 first, guint32 last)
{
  for (guint32 i = 0, nth = 0; i < profile->n_counters && nth < last; i++) {
    const EmberCounter *counter = &profile->counters[i];
    if (!run_is_kept[counter->run] || nth++ < first)
      continue;
    EmberLane lane = {EMBER_LANE_COUNTER, EMBER_NONE, EMBER_NONE, counter->name,
                      ember_curve_new(counter)};
    if (lane.curve)
      add_lane(lanes, lane, NULL);
  }
}

/* Per thread, and then those without one. */
static GArray **
group_markers(const EmberCallTree *tree, const guint8 *run_is_kept, gboolean has_times)
{
  const EmberProfile *profile = tree->profile;
  g_autofree EmberThreadId *lanes = ember_sampling_list_lanes(profile);
  GArray **groups = g_new0(GArray *, profile->n_threads + 1);
  for (guint32 id = 0; has_times && id < profile->n_markers; id++) {
    EmberThreadId thread = profile->markers[id].thread;
    if (is_shown(tree, run_is_kept, &profile->markers[id]))
      add_marker(&groups[thread == EMBER_NONE ? profile->n_threads : lanes[thread]], profile, id);
  }
  return groups;
}

static guint8 *
find_idle_nodes(const EmberCallTree *tree)
{
  g_autofree guint8 *waiting = ember_profile_mark_waiting(tree->profile, tree->metric);
  if (!waiting)
    return NULL;
  g_autofree gint64 *votes = g_new0(gint64, tree->shape->n_nodes);
  for (EmberSampleId i = 0; i < tree->profile->n_samples; i++) {
    if (ember_sampling_keeps(tree, i))
      votes[tree->shape->sample_node[i]] += waiting[i] ? 1 : -1;
  }
  guint8 *is_idle = g_new(guint8, tree->shape->n_nodes);
  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
    is_idle[node] = votes[node] > 0;
  return is_idle;
}

EmberLanes *
ember_lanes_new(EmberTimeline *timeline, GCancellable *cancellable)
{
  const EmberCallTree *tree = timeline->tree;
  const EmberProfile *profile = tree->profile;
  gboolean has_times = timeline->axis != EMBER_AXIS_ORDER;
  g_autoptr(EmberLanes) self = g_atomic_rc_box_new0(EmberLanes);
  GArray *lanes = g_array_new(FALSE, FALSE, sizeof(EmberLane));
  g_autofree guint8 *run_is_kept = ember_call_tree_find_kept_runs(tree);
  g_autofree GArray **markers = group_markers(tree, run_is_kept, has_times);
  g_autofree EmberStretches **states =
      has_times ? ember_states_list(tree, &self->seen_states, cancellable)
                : g_new0(EmberStretches *, profile->n_threads + 1);
  g_autoptr(GArray) threadless = markers[profile->n_threads];

  if (threadless)
    add_marker_lanes(lanes, profile, threadless);
  add_counter_lanes(lanes, profile, run_is_kept, 0, has_times ? MOST_LEADING_COUNTERS : 0);
  self->first_track = lanes->len;
  for (guint i = 0; i < timeline->n_tracks + profile->n_threads; i++) {
    guint track = i < timeline->n_tracks ? i : EMBER_NONE;
    EmberThreadId thread = track == i ? timeline->tracks[i].thread : i - timeline->n_tracks;
    if (track == EMBER_NONE && !states[thread] && !markers[thread])
      continue;
    EmberLane lane = {EMBER_LANE_THREAD, thread, track, .states = states[thread]};
    states[thread] = NULL;
    add_lane(lanes, lane, g_steal_pointer(&markers[thread]));
  }
  self->n_threads = lanes->len - self->first_track;
  add_counter_lanes(lanes, profile, run_is_kept, MOST_LEADING_COUNTERS,
                    has_times ? G_MAXUINT32 : 0);

  self->timeline = ember_timeline_ref(timeline);
  self->count = lanes->len;
  self->lanes = (gpointer)g_array_free(lanes, FALSE);
  self->pauses = has_times ? ember_markers_list(tree, TRUE) : NULL;
  self->is_idle = find_idle_nodes(tree);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&self);
}

EmberLanes *
ember_lanes_ref(EmberLanes *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_lanes(gpointer data)
{
  EmberLanes *self = data;
  for (guint i = 0; i < self->count; i++) {
    EmberLane *lane = &self->lanes[i];
    ember_curve_free(lane->curve);
    ember_stretches_free(lane->states);
    ember_stretches_free(lane->markers);
    for (guint row = 0; row < lane->n_rows; row++)
      ember_stretches_free(lane->rows[row]);
  }
  g_free(self->lanes);
  g_free(self->is_idle);
  ember_stretches_free(self->pauses);
  ember_timeline_unref(self->timeline);
}

void
ember_lanes_unref(EmberLanes *self)
{
  g_atomic_rc_box_release_full(self, clear_lanes);
}
