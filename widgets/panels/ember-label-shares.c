/* Weighs, ranks and narrows the values of a key. */
#include "widgets/panels/ember-label-shares.h"

#include "model/time/ember-activity.h"

#define SPARKLINE_BUCKETS 48
/* Beside the heaviest, on whose scale all are drawn, the rest would be flat. */
#define MOST_SPARKLINES 5000

static int
compare_names(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv
ember_profile_dup_breakdown_keys(const EmberProfile *profile)
{
  GPtrArray *keys = g_ptr_array_new();
  g_autofree guint32 *n_values = g_new0(guint32, profile->n_labels);

  for (EmberLabelId id = 1; id < profile->n_labels; id++)
    n_values[profile->labels[id].key] += profile->labels[id].key != id;
  for (EmberLabelId id = 1; id < profile->n_labels && ember_profile_has_stacks(profile); id++)
    if (n_values[id] > (profile->labels[id].is_of_threads ? 1 : 0) &&
        !(profile->labels[id].is_of_threads &&
          g_str_equal(profile->labels[id].name, EMBER_KEY_THREAD)))
      g_ptr_array_add(keys, g_strdup(profile->labels[id].name));
  g_ptr_array_sort(keys, compare_names);
  g_ptr_array_add(keys, NULL);
  return (GStrv)g_ptr_array_free(keys, FALSE);
}

gboolean
ember_query_remove_conditions(EmberQuery *query, const char *key)
{
  guint count = query->where->len;

  for (guint i = count; i-- > 0;) {
    g_auto(EmberCondition) condition = {0};

    if (ember_condition_parse(&condition, query->where->pdata[i], NULL) &&
        g_str_equal(condition.key, key))
      g_ptr_array_remove_index(query->where, i);
  }
  return query->where->len < count;
}

EmberLabelShares *
ember_label_shares_new(EmberAnalysis *analysis, const char *key, const char *filter,
                       const EmberLabelShares *previous)
{
  EmberLabelShares *self = g_rc_box_new0(EmberLabelShares);
  const EmberBranch *selection = ember_analysis_get_selection(analysis);

  self->tree = g_object_ref(ember_analysis_get_tree(analysis));
  self->key = g_strdup(key);
  self->filter = g_strdup(filter);
  if (selection && selection->parent)
    self->marks = ember_view_tree_mark(ember_analysis_get_view_tree(analysis), selection);

  g_autoptr(EmberQuery) query = ember_query_copy(self->tree->query);
  ember_query_remove_conditions(query, key);
  if (previous && previous->open->profile == self->tree->profile &&
      g_str_equal(previous->key, key) && ember_query_equal(previous->open->query, query)) {
    self->open = g_object_ref(previous->open);
    self->sparklines = previous->sparklines ? g_rc_box_acquire(previous->sparklines) : NULL;
  }
  return self;
}

static void
compare_sides(EmberLabelShares *self)
{
  g_autofree EmberPair *pairs = g_new(EmberPair, self->values->len);

  for (guint i = 0; i < self->values->len; i++) {
    const EmberLabelFigures *value = ember_label_shares_get(self, i);
    pairs[i] = (EmberPair){{(double)value->baseline, (double)value->total}, value->squares};
  }
  self->differences = ember_differences_measure(self->open, pairs, self->values->len);
  self->largest_points = ember_differences_find_largest(self->differences, self->values->len);
}

static int
compare_ranks(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberDifference *differences = data;
  gint64 first = ember_difference_get_rank(&differences[*(const guint32 *)a]);
  gint64 second = ember_difference_get_rank(&differences[*(const guint32 *)b]);
  return (first < second) - (first > second);
}

static void
list_values(EmberLabelShares *self)
{
  g_autofree char *needle = g_utf8_casefold(self->filter, -1);

  self->listed = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 i = 0; i < self->values->len; i++) {
    g_autofree char *value =
        *needle ? g_utf8_casefold(ember_label_shares_get(self, i)->label->value, -1) : NULL;
    if (!value || strstr(value, needle))
      g_array_append_val(self->listed, i);
  }
  if (self->differences)
    g_array_sort_with_data(self->listed, compare_ranks, self->differences);
}

/* `places` gives each label's index among the values. */
static void
draw_sparklines(EmberLabelShares *self, EmberLabelId key, const guint32 *places)
{
  EmberTimeData data = {EMBER_TIME_DATA_THREADS, g_object_ref(self->open), .function = EMBER_NONE};
  data.activity =
      ember_activity_new_per_label(self->open, ember_buckets_choose(self->open, SPARKLINE_BUCKETS),
                                   key, places, MIN(self->values->len, MOST_SPARKLINES));
  self->sparklines = g_rc_box_dup(sizeof data, &data);
}

static void
find_chosen(EmberLabelShares *self, EmberLabelId key, const guint32 *places)
{
  const EmberLabel *labels = self->tree->profile->labels;
  g_autoptr(GArray) kept = ember_call_tree_weigh_labels(self->tree, key, NULL, FALSE);

  for (guint i = 0; i < kept->len; i++) {
    guint32 place = places[g_array_index(kept, EmberLabelFigures, i).label - labels];
    if (place != EMBER_NONE)
      self->chosen[place] = TRUE;
  }
}

void
ember_label_shares_weigh(gpointer shares, GCancellable *cancellable)
{
  EmberLabelShares *self = shares;
  EmberProfile *profile = self->tree->profile;
  EmberLabelId key = ember_profile_find_key(profile, self->key, NULL);
  g_autoptr(EmberQuery) query = ember_query_copy(self->tree->query);
  gboolean has_choice = ember_query_remove_conditions(query, self->key);
  g_autofree guint32 *places = g_new(guint32, profile->n_labels);

  if (!self->open && has_choice)
    self->open = ember_call_tree_new(profile, query, self->tree, NULL, NULL);
  if (!self->open)
    self->open = g_object_ref(self->tree);
  self->values = key ? ember_call_tree_weigh_labels(self->open, key, self->marks, FALSE)
                     : g_array_new(FALSE, FALSE, sizeof(EmberLabelFigures));
  self->chosen = g_new0(guint8, self->values->len + 1);
  for (EmberLabelId id = 0; id < profile->n_labels; id++)
    places[id] = EMBER_NONE;
  for (guint32 i = 0; i < self->values->len; i++)
    places[ember_label_shares_get(self, i)->label - profile->labels] = i;

  if (has_choice)
    find_chosen(self, key, places);
  if (self->open->baseline)
    compare_sides(self);
  if (!self->sparklines && self->open->metric->timing == EMBER_TIMING_TIMES)
    draw_sparklines(self, key, places);
  list_values(self);
}

static void
clear_shares(gpointer data)
{
  EmberLabelShares *self = data;
  g_object_unref(self->tree);
  g_clear_object(&self->open);
  g_clear_pointer(&self->values, g_array_unref);
  g_clear_pointer(&self->listed, g_array_unref);
  g_clear_pointer(&self->sparklines, ember_time_data_unref);
  g_free(self->key);
  g_free(self->filter);
  g_free(self->marks);
  g_free(self->chosen);
  g_free(self->differences);
}

void
ember_label_shares_unref(gpointer shares)
{
  g_rc_box_release_full(shares, clear_shares);
}
