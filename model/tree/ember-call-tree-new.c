/* Runs the passes that a query needs. */
#include "model/base/ember-error.h"
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-changes.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(EmberCallTree, ember_call_tree, G_TYPE_OBJECT)

static void
ember_call_tree_finalize(GObject *object)
{
  EmberCallTree *self = EMBER_CALL_TREE(object);

  g_clear_pointer(&self->untransformed, ember_shape_unref);
  g_clear_pointer(&self->shape, ember_shape_unref);
  g_clear_pointer(&self->weights, ember_weights_unref);
  g_clear_pointer(&self->baseline, ember_weights_unref);
  g_clear_pointer(&self->comparison, ember_comparison_free);
  g_free((gpointer)self->thread_is_kept);
  g_free((gpointer)self->item_is_kept);
  g_clear_pointer(&self->windows, ember_windows_unref);
  g_clear_pointer(&self->baseline_windows, ember_windows_unref);
  g_free((gpointer)self->calls);
  g_free((gpointer)self->stated_self);
  g_free(self->is_called);
  g_free(self->origins);
  ember_query_free(self->query);
  g_object_unref(self->profile);

  G_OBJECT_CLASS(ember_call_tree_parent_class)->finalize(object);
}

static void
ember_call_tree_class_init(EmberCallTreeClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_call_tree_finalize;
}

static void
ember_call_tree_init(EmberCallTree *self)
{
  self->baseline_scale = 1;
}

static gboolean
choose_metric(EmberCallTree *self, GError **error)
{
  const EmberProfile *profile = self->profile;
  const char *name = self->query->metric;
  guint metric = name ? ember_profile_find_metric(profile, name) : profile->default_metric;
  g_autoptr(GString) names = NULL;

  if (metric != EMBER_NONE) {
    self->metric = &profile->metrics[metric];
    ember_profile_get_values(profile, self->metric);
    return TRUE;
  }
  names = g_string_new(NULL);
  for (guint i = 0; i < profile->n_metrics; i++)
    g_string_append(g_string_append(names, i ? ", " : ""), profile->metrics[i].name);
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
              /* Translators: the second %s is a list of names. */
              _("The profile has no metric “%s”. It has: %s."), name, names->str);
  return FALSE;
}

static gboolean
check_support(const EmberCallTree *self, GError **error)
{
  const EmberQuery *query = self->query;
  gboolean has_range = query->range.is_set || query->baseline_range.is_set;
  gboolean has_markers =
      self->profile->n_markers && (query->during.name || query->baseline_during.name);
  const char *reason = NULL;

  if (has_range && !self->profile->sample_time)
    reason = _("The profile has no times, so no range can be chosen.");
  else if (has_markers && self->metric->history)
    reason =
        _("This metric is a state at one moment, which a range can choose but a marker cannot.");
  else if ((has_range || has_markers) && !ember_metric_has_times(self->metric))
    reason = _("This metric has no times, so no range or marker can be chosen.");
  else if (!query->during.name && (!ember_during_equal(&query->during, &(EmberDuring){0}) ||
                                   (!query->baseline_during.name &&
                                    !ember_during_equal(&query->baseline_during, &query->during))))
    reason = _("A bound on the duration of markers needs their name: add --during.");
  else if (!ember_profile_has_stacks(self->profile) &&
           (query->transforms->len > 0 || query->inverted || ember_query_filters_samples(query) ||
            query->leaf_key))
    reason =
        _("A list of frames has no stacks, so it cannot be filtered, transformed or inverted.");
  if (reason)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY, reason);
  return reason == NULL;
}

static gboolean
filter_labels(EmberCallTree *self, GError **error)
{
  EmberFilter filter;
  gboolean is_sound = ember_filter_init(&filter, self->profile, self->query, NULL, error);

  self->thread_is_kept = filter.threads;
  self->item_is_kept = filter.items;
  return is_sound;
}

/* Equal choices share their windows, so comparing those is comparing pointers. */
static gboolean
find_windows(EmberCallTree *self, const EmberCallTree *previous, GError **error)
{
  const EmberQuery *query = self->query;
  EmberDuring before = query->baseline_during;
  gboolean is_same = previous && ember_during_equal(&previous->query->during, &query->during);

  if (query->during.name) {
    self->windows = is_same ? ember_windows_ref(previous->windows)
                            : ember_windows_new(self->profile, &query->during, error);
    if (!self->windows)
      return FALSE;
  }
  if (ember_during_equal(&before, &(EmberDuring){0})) {
    self->baseline_windows = self->windows ? ember_windows_ref(self->windows) : NULL;
    return TRUE;
  }
  self->baseline_windows =
      is_same && ember_during_equal(&previous->query->baseline_during, &before)
          ? ember_windows_ref(previous->baseline_windows)
          : ember_windows_new(self->profile,
                              &(EmberDuring){before.name ? before.name : query->during.name,
                                             before.least, before.too_long},
                              error);
  return self->baseline_windows != NULL;
}

static const char *
get_head_key(const EmberCallTree *self)
{
  return self->query->grouping == EMBER_GROUP_NONE && ember_profile_has_stacks(self->profile)
             ? self->query->group_key
             : NULL;
}

static gboolean
is_in_file_order(const EmberCallTree *self)
{
  return self->query->order == EMBER_ORDER_FILE && ember_profile_has_stacks(self->profile);
}

/* A split that was asked for outlasts focusing; the customary first row does not. */
static gboolean
keeps_rows(const EmberCallTree *self)
{
  return self->query->grouping != EMBER_GROUP_DEFAULT;
}

static gboolean
advance_shape(EmberCallTree *self, EmberShape *next)
{
  ember_shape_unref(self->shape);
  self->shape = next;
  return next != NULL;
}

static gboolean
make_shape(EmberCallTree *self, const EmberCallTree *previous, GCancellable *cancellable,
           GError **error)
{
  const GArray *transforms = self->query->transforms;
  const char *head = get_head_key(self), *leaf = self->query->leaf_key;
  gboolean same_stacks = previous && previous->grouping == self->grouping &&
                         g_strcmp0(get_head_key(previous), head) == 0 &&
                         g_strcmp0(previous->query->leaf_key, leaf) == 0 &&
                         !previous->query->folds_inlined == !self->query->folds_inlined;
  EmberLabelId head_key = 0, leaf_key = 0;

  if ((head && !(head_key = ember_profile_find_key(self->profile, head, error))) ||
      (leaf && !(leaf_key = ember_profile_find_key(self->profile, leaf, error))))
    return FALSE;
  self->untransformed = same_stacks ? g_atomic_rc_box_acquire((gpointer)previous->untransformed)
                                    : (self->query->folds_inlined ? ember_shape_new_without_inlined
                                                                  : ember_shape_new)(
                                          self->profile, self->grouping, head_key, leaf_key);
  if (same_stacks && ember_query_transforms_equal(previous->query, self->query) &&
      is_in_file_order(previous) == is_in_file_order(self) &&
      keeps_rows(previous) == keeps_rows(self)) {
    self->shape = g_atomic_rc_box_acquire((gpointer)previous->shape);
    return TRUE;
  }

  self->shape = g_atomic_rc_box_acquire((gpointer)self->untransformed);
  for (guint i = 0; i < transforms->len; i++)
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !advance_shape(self, ember_shape_transform(self->shape, self->profile,
                                                   &g_array_index(transforms, EmberTransform, i),
                                                   keeps_rows(self), cancellable, error)))
      return FALSE;
  return !is_in_file_order(self) ||
         advance_shape(self, ember_shape_unmerge(self->shape, self->profile, error));
}

/* FALSE if nothing is compared. */
static gboolean
find_sides(const EmberCallTree *self, EmberComparedSide sides[2])
{
  const EmberProfile *profile = self->profile;
  const EmberQuery *query = self->query;
  gboolean is_joined = profile->baseline_metric != EMBER_NONE &&
                       self->metric == &profile->metrics[profile->default_metric];

  sides[EMBER_BEFORE] = (EmberComparedSide){
      is_joined ? &profile->metrics[profile->baseline_metric] : self->metric,
      query->baseline_range.is_set ? query->baseline_range : query->range, self->baseline_windows};
  sides[EMBER_AFTER] = (EmberComparedSide){self->metric, query->range, self->windows};
  return is_joined || ember_query_has_baseline(query);
}

static void
make_weights(EmberCallTree *self, const EmberCallTree *previous, const EmberComparedSide *before)
{
  if (previous && previous->shape == self->shape &&
      ember_query_weights_equal(previous->query, self->query)) {
    self->weights = g_atomic_rc_box_acquire((gpointer)previous->weights);
    self->baseline = before ? g_atomic_rc_box_acquire((gpointer)previous->baseline) : NULL;
  } else {
    self->weights = ember_weights_new(self, self->metric, self->query->range, self->windows);
    self->baseline =
        before ? ember_weights_new(self, before->metric, before->range, before->windows) : NULL;
  }
}

static void
count_calls(EmberCallTree *self)
{
  self->calls = ember_weights_count_calls(self);
  if (!self->calls)
    return;
  self->is_called = g_new0(guint8, self->shape->n_nodes);
  for (EmberNodeId node = self->shape->n_nodes - 1; node > 0; node--) {
    self->is_called[node] |= self->calls[node] > 0;
    self->is_called[self->shape->parent[node]] |= self->is_called[node];
  }
}

EmberCallTree *
ember_call_tree_new(EmberProfile *profile, const EmberQuery *query, EmberCallTree *previous,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberCallTree) self = NULL;

  g_return_val_if_fail(EMBER_IS_PROFILE(profile), NULL);
  g_return_val_if_fail(query != NULL, NULL);

  self = g_object_new(EMBER_TYPE_CALL_TREE, NULL);
  self->profile = g_object_ref(profile);
  self->query = ember_query_copy(query);
  self->grouping =
      query->grouping == EMBER_GROUP_DEFAULT ? profile->default_grouping : query->grouping;
  if (!ember_profile_has_stacks(profile))
    self->grouping = EMBER_GROUP_NONE;
  if (previous && previous->profile != profile)
    previous = NULL;

  if (!choose_metric(self, error) || !check_support(self, error) || !filter_labels(self, error) ||
      !ember_origins_correct(self, error) || !find_windows(self, previous, error) ||
      !make_shape(self, previous, cancellable, error) ||
      g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  EmberComparedSide sides[2];
  make_weights(self, previous, find_sides(self, sides) ? &sides[EMBER_BEFORE] : NULL);
  count_calls(self);
  self->stated_self = ember_weights_add_stated_self(self);
  if (self->baseline)
    self->comparison = ember_comparison_new(self, sides, previous);
  return g_steal_pointer(&self);
}
