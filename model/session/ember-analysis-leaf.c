/* In the window, graphs of allocations and locks end in the class. */
#include "model/profile/ember-label-names.h"
#include "model/session/ember-analysis-private.h"

static guint
find_metric(const EmberProfile *profile, const EmberQuery *query)
{
  return query->metric ? ember_profile_find_metric(profile, query->metric)
                       : profile->default_metric;
}

/* A program may give its CPU samples a label "class" that means something else. */
static gboolean
can_be_about_classes(const EmberMetric *metric)
{
  static const char *const others[] = {EMBER_MEASURE_CPU, EMBER_MEASURE_WALL,
                                       EMBER_MEASURE_UNSTATED, NULL};

  return !g_strv_contains(others, metric->measure) && metric->unit != EMBER_UNIT_SAMPLES;
}

static gboolean
is_about_classes(const EmberProfile *profile, guint metric)
{
  EmberLabelId key = ember_profile_find_key(profile, EMBER_KEY_CLASS, NULL);

  if (!key || metric == EMBER_NONE || !can_be_about_classes(&profile->metrics[metric]))
    return FALSE;
  g_autofree EmberLabelId *classes = ember_profile_pick_labels(profile, key);
  EmberValues column = ember_profile_get_column(profile, &profile->metrics[metric]);
  for (guint32 i = 0; i < column.length; i++)
    if (column.values[i] &&
        classes[ember_profile_get_labels(profile, column.samples ? column.samples[i] : i)])
      return TRUE;
  return FALSE;
}

void
ember_query_default_leaf(EmberQuery *query, const EmberQuery *old, const EmberProfile *profile)
{
  guint metric = find_metric(profile, query);

  if (old &&
      (find_metric(profile, old) == metric || g_strcmp0(old->leaf_key, query->leaf_key) != 0))
    return;
  if (is_about_classes(profile, metric)) {
    if (!query->leaf_key)
      query->leaf_key = g_strdup(EMBER_KEY_CLASS);
  } else if (old && g_strcmp0(query->leaf_key, EMBER_KEY_CLASS) == 0 &&
             is_about_classes(profile, find_metric(profile, old))) {
    g_clear_pointer(&query->leaf_key, g_free);
  }
}

void
ember_analysis_keep_leaf(EmberAnalysis *self)
{
  self->keeps_leaf = TRUE;
  if (!self->shown.tree)
    ember_analysis_update_tree(self, TRUE);
}
