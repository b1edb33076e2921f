#include "widgets/time/ember-time-data.h"

#include "model/profile/ember-waiting.h"
#include "model/time/ember-sampling.h"

#define STRIP_BUCKETS 480
#define SPARKLINE_BUCKETS 48

static void
clear_data(gpointer pointer)
{
  EmberTimeData *data = pointer;
  g_clear_pointer(&data->activity, ember_activity_free);
  g_clear_pointer(&data->hit_activity, ember_activity_free);
  g_clear_pointer(&data->function_activity, ember_activity_free);
  g_clear_pointer(&data->pauses, ember_stretches_free);
  g_clear_pointer(&data->markers, ember_stretches_free);
  g_clear_pointer(&data->heap, ember_curve_free);
  g_clear_pointer(&data->lanes, ember_lanes_unref);
  g_clear_pointer(&data->hits, ember_minima_free);
  g_clear_pointer(&data->heat_map, ember_heat_map_free);
  g_clear_pointer(&data->search, ember_search_unref);
  g_clear_object(&data->tree);
}

void
ember_time_data_unref(gpointer data)
{
  g_rc_box_release_full(data, clear_data);
}

/* NULL unless the query keeps both kinds: whoever looks at nothing but waiting wants to see it. */
static guint8 *
find_idle_samples(const EmberCallTree *tree)
{
  g_autofree guint8 *idle = ember_profile_mark_waiting(tree->profile, tree->metric);
  gboolean has[2] = {FALSE, FALSE};
  for (EmberSampleId i = 0; idle && i < tree->profile->n_samples && !(has[0] && has[1]); i++)
    has[idle[i] != 0] |= ember_sampling_keeps(tree, i);
  return has[0] && has[1] ? g_steal_pointer(&idle) : NULL;
}

static void
compute_strip(EmberTimeData *data, GCancellable *cancellable)
{
  const EmberCallTree *tree = data->tree;
  const EmberCounter *heap = ember_curve_find_heap(tree);
  /* Where the bars are the memory in use, they need no line, and their peak is the point. */
  gboolean is_held = tree->metric->history != NULL;
  data->heap = heap && !is_held ? ember_curve_new(heap) : NULL;
  if (!ember_metric_has_times(tree->metric))
    return;

  EmberBuckets buckets = ember_buckets_choose(tree, STRIP_BUCKETS);
  g_autofree guint8 *idle = find_idle_samples(tree);
  data->omits_idle = idle != NULL;
  data->activity = ember_activity_new_busy(tree, buckets, NULL, idle, cancellable);
  if (!data->activity)
    return;
  data->ceiling = is_held ? data->activity->peak : ember_activity_find_ceiling(data->activity);
  data->pauses = ember_markers_list(tree, TRUE);
  data->markers = ember_markers_list(tree, FALSE);
  if (data->search)
    data->hit_activity =
        ember_activity_new_busy(tree, buckets, data->search->marks, idle, cancellable);
  if (data->function != EMBER_NONE) {
    g_autofree guint8 *marks = ember_call_tree_mark_function(tree, data->function);
    data->function_activity = ember_activity_new_busy(tree, buckets, marks, idle, cancellable);
  }
}

void
ember_time_data_compute(gpointer pointer, GCancellable *cancellable)
{
  EmberTimeData *data = pointer;
  EmberCallTree *tree = data->tree;
  if (data->kind == EMBER_TIME_DATA_STRIP) {
    compute_strip(data, cancellable);
  } else if (data->kind == EMBER_TIME_DATA_THREADS) {
    EmberBuckets buckets = ember_buckets_choose(tree, SPARKLINE_BUCKETS);
    data->activity = ember_activity_new_per_thread(tree, buckets, cancellable);
  } else if (data->kind == EMBER_TIME_DATA_HEAT_MAP) {
    data->heat_map =
        ember_heat_map_new(tree, data->search ? data->search->marks : NULL, cancellable);
  } else {
    g_autoptr(EmberTimeline) timeline = data->lanes ? NULL : ember_timeline_new(tree, cancellable);
    if (timeline)
      data->lanes = ember_lanes_new(timeline, cancellable);
    data->timeline = data->lanes ? data->lanes->timeline : NULL;
    if (data->timeline && data->search)
      data->hits = ember_timeline_find_hits(data->timeline, data->search->functions);
  }
}

static gboolean
searches_agree(const EmberSearch *a, const EmberSearch *b)
{
  return a && b ? a->flags == b->flags && g_str_equal(a->text, b->text) : a == b;
}

gboolean
ember_time_data_agrees(const EmberTimeData *a, const EmberTimeData *b)
{
  return a && b && ember_sampling_agrees(a->tree, b->tree) &&
         searches_agree(a->search, b->search) && a->function == b->function;
}

EmberTimeData *
ember_time_data_new(EmberAnalysis *analysis, EmberTimeDataKind kind, EmberTimeData *previous)
{
  EmberTimeData data = {kind, ember_analysis_get_tree(analysis), NULL, EMBER_NONE};
  EmberTiming needed = kind == EMBER_TIME_DATA_CHART ? EMBER_TIMING_ORDER : EMBER_TIMING_TIMES;
  if (kind == EMBER_TIME_DATA_STRIP ? !ember_time_data_has_strip(analysis)
                                    : ember_time_data_get_timing(analysis) < needed)
    return NULL;
  if (kind == EMBER_TIME_DATA_CHART && data.tree->metric->history)
    return NULL;
  if (kind != EMBER_TIME_DATA_THREADS)
    data.search = ember_analysis_get_search(analysis);
  if (kind == EMBER_TIME_DATA_STRIP && ember_analysis_get_selected_function(analysis) != EMBER_ROOT)
    data.function = ember_analysis_get_selected_function(analysis);
  if (ember_time_data_agrees(previous, &data))
    return g_rc_box_acquire(previous);

  g_object_ref(data.tree);
  if (data.search)
    ember_search_ref(data.search);
  if (previous && previous->lanes && ember_sampling_agrees(previous->tree, data.tree))
    data.lanes = ember_lanes_ref(previous->lanes);
  return g_rc_box_dup(sizeof data, &data);
}

gboolean
ember_time_data_has_strip(EmberAnalysis *analysis)
{
  EmberCallTree *tree = ember_analysis_get_tree(analysis);
  return tree && (ember_metric_has_times(tree->metric) ||
                  (!tree->profile->sides && ember_curve_find_heap(tree)));
}

EmberTiming
ember_time_data_get_timing(EmberAnalysis *analysis)
{
  EmberCallTree *tree = ember_analysis_get_tree(analysis);
  if (!tree)
    return EMBER_TIMING_NONE;
  return ember_metric_has_times(tree->metric) ? EMBER_TIMING_TIMES : tree->metric->timing;
}
