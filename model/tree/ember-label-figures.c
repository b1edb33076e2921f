#include "model/tree/ember-label-figures.h"

#include "model/profile/ember-recording.h"
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-changes.h"

static void
add_figures(EmberLabelFigures *sum, const EmberLabelFigures *part)
{
  sum->total += part->total;
  sum->baseline += part->baseline;
  sum->marked += part->marked;
  sum->squares += part->squares;
}

static int
compare_labels(gconstpointer a, gconstpointer b)
{
  const EmberLabelFigures *x = a, *y = b;

  if (x->label->key != y->label->key)
    return strcmp(x->label->name, y->label->name);
  return x->total != y->total ? (x->total < y->total) - (x->total > y->total)
                              : strcmp(x->label->value, y->label->value);
}

GArray *
ember_call_tree_weigh_labels(const EmberCallTree *tree, EmberLabelId key, const guint8 *marks,
                             gboolean ignores_choice)
{
  const EmberProfile *profile = tree->profile;
  const EmberComparedSide *before =
      tree->comparison ? &tree->comparison->calibration.sides[EMBER_BEFORE] : NULL;
  GArray *listed = g_array_new(FALSE, FALSE, sizeof(EmberLabelFigures));
  g_autofree EmberLabelFigures *of_set = g_new0(EmberLabelFigures, profile->n_label_sets);
  g_autofree EmberLabelFigures *of_label = g_new0(EmberLabelFigures, profile->n_labels);
  g_autofree EmberLabelId *picked = ember_profile_pick_labels(profile, key);
  EmberFilter filter;

  /* The frames of a list overlap, so they add up to nothing. */
  if (profile->n_labels == 1 || !ember_profile_has_stacks(profile))
    return listed;
  ember_filter_init(&filter, profile, tree->query,
                    ignores_choice ? profile->labels[key].name : NULL, NULL);
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    EmberNodeId node = tree->shape->sample_node[i];
    EmberLabelSetId own = ember_profile_get_labels(profile, i);
    EmberLabelSetId shared = profile->threads[profile->sample_thread[i]].labels;
    EmberLabelFigures part = {0};

    if (node == EMBER_NONE || !filter.threads[profile->sample_thread[i]] ||
        (filter.items && !filter.items[i]))
      continue;
    part.total = ember_weigh_sample(profile, tree->metric, tree->query->range, tree->windows, i);
    part.marked = marks && marks[node] ? part.total : 0;
    if (before) {
      part.baseline =
          ember_weigh_sample(profile, before->metric, before->range, before->windows, i);
      part.squares = ember_calibration_weigh(&tree->comparison->calibration, profile, i).squares;
    }
    add_figures(&of_set[own], &part);
    add_figures(&of_set[shared], &part);
    if (key && !picked[own] && !picked[shared])
      add_figures(&of_label[key], &part);
  }
  g_free(filter.threads);
  g_free(filter.items);

  for (EmberLabelSetId set = profile->n_label_sets - 1; set > 0; set--) {
    add_figures(&of_label[profile->label_set_label[set]], &of_set[set]);
    add_figures(&of_set[profile->label_set_parent[set]], &of_set[set]);
  }
  for (EmberLabelId id = 1; id < profile->n_labels; id++) {
    of_label[id].label = &profile->labels[id];
    if ((!key || profile->labels[id].key == key) && (of_label[id].total || of_label[id].baseline))
      g_array_append_val(listed, of_label[id]);
  }
  g_array_sort(listed, compare_labels);
  return listed;
}

guint8 *
ember_call_tree_find_kept_runs(const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  guint8 *is_kept = g_new0(guint8, profile->n_runs + 1);

  is_kept[0] = profile->n_runs < 2;
  for (guint run = ember_profile_count_baseline_runs(profile); run < profile->n_runs; run++)
    for (EmberSampleId i = profile->run_starts[run];
         i < ember_profile_get_run_end(profile, run) && !is_kept[run]; i++)
      is_kept[run] = tree->thread_is_kept[profile->sample_thread[i]];
  return is_kept;
}

/* The entry called `name`, which is zero if it is new. */
static gpointer
find_entry(GArray *entries, GHashTable *places, const char *name)
{
  guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));

  if (place == 0) {
    place = g_array_set_size(entries, entries->len + 1)->len;
    g_hash_table_insert(places, (gpointer)name, GUINT_TO_POINTER(place));
  }
  return entries->data + (gsize)(place - 1) * g_array_get_element_size(entries);
}

static int
compare_markers(gconstpointer a, gconstpointer b)
{
  const EmberMarkerFigures *x = a, *y = b;

  return (x->duration < y->duration) - (x->duration > y->duration);
}

GArray *
ember_call_tree_sum_markers(const EmberCallTree *tree)
{
  const EmberQuery *query = tree->query;
  GArray *listed = g_array_new(FALSE, TRUE, sizeof(EmberMarkerFigures));
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  g_autofree guint8 *run_is_kept = ember_call_tree_find_kept_runs(tree);

  for (guint32 i = 0; i < tree->profile->n_markers; i++) {
    const EmberMarker *marker = &tree->profile->markers[i];
    gboolean is_chosen = g_strcmp0(marker->name, query->during.name) == 0;
    gint64 duration = marker->end - marker->start;
    guint32 owner = marker->owner == EMBER_NONE
                        ? ember_windows_get_run_owner(tree->windows, marker->run)
                        : marker->owner;

    if (!run_is_kept[marker->run] || (is_chosen && !ember_during_admits(&query->during, marker)) ||
        (marker->thread != EMBER_NONE && !tree->thread_is_kept[marker->thread]))
      continue;
    gint64 within = ember_windows_clip(is_chosen ? NULL : tree->windows, owner, query->range,
                                       marker->start, duration, MAX(duration, 1));
    if (within == 0)
      continue;
    EmberMarkerFigures *figures = find_entry(listed, places, marker->name);
    *figures = (EmberMarkerFigures){marker->name, figures->count + 1,
                                    MIN(figures->duration + MIN(within, duration), EMBER_MAX_TIME),
                                    MAX(figures->longest, duration)};
  }
  g_array_sort(listed, compare_markers);
  return listed;
}

GArray *
ember_call_tree_sum_counters(const EmberCallTree *tree)
{
  GArray *listed = g_array_new(FALSE, TRUE, sizeof(EmberCounterFigures));
  g_autoptr(GStringChunk) names = g_string_chunk_new(256);
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  g_autofree guint8 *run_is_kept = ember_call_tree_find_kept_runs(tree);

  for (guint32 i = 0; i < tree->profile->n_counters; i++) {
    const EmberCounter *counter = &tree->profile->counters[i];
    g_autofree char *identity = g_strconcat(counter->name, "\n", counter->unit, NULL);
    guint32 owner = ember_windows_get_run_owner(tree->windows, counter->run);
    EmberCounterFigures *figures = NULL;

    for (guint k = 0; run_is_kept[counter->run] && k < counter->points->len; k++) {
      EmberCounterPoint point = g_array_index(counter->points, EmberCounterPoint, k);

      if (!ember_windows_clip(tree->windows, owner, tree->query->range, point.time, 0, 1))
        continue;
      if (!figures)
        figures = find_entry(listed, places, g_string_chunk_insert_const(names, identity));
      if (!figures->name)
        *figures = (EmberCounterFigures){counter->name, counter->unit, point.value, point.value};
      figures->min = MIN(figures->min, point.value);
      figures->max = MAX(figures->max, point.value);
    }
  }
  return listed;
}
