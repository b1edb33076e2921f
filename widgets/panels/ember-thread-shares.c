/* Weighs the groups of threads, and shows one of them in a row. */
#include "widgets/panels/ember-thread-shares.h"

#include "widgets/common/ember-wording.h"

#include <glib/gi18n.h>

EmberThreadShares *
ember_thread_shares_new(EmberAnalysis *analysis, const EmberThreadShares *previous)
{
  EmberThreadShares *self = g_rc_box_new0(EmberThreadShares);
  const EmberBranch *selection = ember_analysis_get_selection(analysis);

  self->tree = g_object_ref(ember_analysis_get_tree(analysis));
  if (selection && selection->parent && ember_profile_has_stacks(self->tree->profile))
    self->marks = ember_view_tree_mark(ember_analysis_get_view_tree(analysis), selection);
  if (previous && previous->groups->profile == self->tree->profile)
    self->groups = ember_thread_groups_ref(previous->groups);
  self->sparklines = ember_time_data_new(analysis, EMBER_TIME_DATA_THREADS,
                                         previous ? previous->sparklines : NULL);
  return self;
}

static gint64 *
weigh_groups(const EmberThreadShares *self, const guint8 *marks)
{
  g_autofree gint64 *thread_weights = ember_call_tree_weigh_threads(self->tree, marks);
  return ember_thread_groups_weigh(self->groups, thread_weights);
}

/* Against all threads, whichever are chosen. */
static void
compare_sides(EmberThreadShares *self)
{
  EmberProfile *profile = self->tree->profile;
  const EmberThreadGroups *groups = self->groups;
  g_autoptr(EmberQuery) query = ember_query_copy(self->tree->query);
  g_autofree EmberPair *pairs = g_new0(EmberPair, groups->n_groups);

  g_ptr_array_set_size(query->thread_patterns, 0);
  g_ptr_array_set_size(query->thread_labels, 0);
  g_autoptr(EmberCallTree) open = ember_query_filters_threads(self->tree->query)
                                      ? ember_call_tree_new(profile, query, self->tree, NULL, NULL)
                                      : g_object_ref(self->tree);
  if (!open)
    return;
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    EmberPair pair = ember_calibration_weigh(&open->comparison->calibration, profile, i);
    if (ember_call_tree_find_end(open, i) != EMBER_NONE)
      ember_pair_add(&pairs[groups->thread_group[profile->sample_thread[i]]], &pair);
  }
  for (guint32 i = groups->n_groups - 1; i > 0; i--)
    ember_pair_add(&pairs[groups->groups[i].parent], &pairs[i]);

  self->differences = ember_differences_measure(open, pairs, groups->n_groups);
  self->largest_points =
      ember_differences_find_largest(self->differences + 1, groups->n_groups - 1);
  self->ranks = g_new(gint64, groups->n_groups);
  for (guint32 i = 0; i < groups->n_groups; i++)
    self->ranks[i] = ember_difference_get_rank(&self->differences[i]);
}

void
ember_thread_shares_weigh(gpointer shares, GCancellable *cancellable)
{
  EmberThreadShares *self = shares;
  if (!self->groups)
    self->groups = ember_thread_groups_new(self->tree->profile);
  if (self->sparklines && !self->sparklines->activity)
    ember_time_data_compute(self->sparklines, cancellable);
  self->weights = weigh_groups(self, NULL);
  if (self->marks)
    self->selected = weigh_groups(self, self->marks);
  if (self->tree->baseline && !self->tree->metric->has_negatives)
    compare_sides(self);

  for (guint32 i = 0; i < self->groups->n_groups; i++)
    if (self->groups->groups[i].thread != EMBER_NONE)
      self->whole += ABS(self->weights[i]);
  /* The threads in a list of frames are only those that were wide enough to be listed. */
  if (!ember_profile_has_stacks(self->tree->profile))
    self->whole = self->weights[0] = self->tree->weights->whole;
}

EmberThreadShares *
ember_thread_shares_ref(EmberThreadShares *self)
{
  return g_rc_box_acquire(self);
}

static void
clear_shares(gpointer data)
{
  EmberThreadShares *self = data;
  g_object_unref(self->tree);
  g_clear_pointer(&self->groups, ember_thread_groups_unref);
  g_clear_pointer(&self->sparklines, ember_time_data_unref);
  g_free(self->marks);
  g_free(self->weights);
  g_free(self->selected);
  g_free(self->differences);
  g_free(self->ranks);
}

void
ember_thread_shares_unref(EmberThreadShares *self)
{
  g_rc_box_release_full(self, clear_shares);
}

/* Samples that name no thread have a row too, which the window's title does not count either. */
static guint32
count_real_threads(const EmberThreadGroups *groups, guint32 index)
{
  guint32 count = 0;
  for (guint32 i = index; i < groups->groups[index].end; i++) {
    EmberThreadId thread = groups->groups[i].thread;
    count += thread != EMBER_NONE && ember_thread_is_real(&groups->profile->threads[thread]);
  }
  return count ? count : groups->groups[index].n_threads;
}

static char *
describe_group(const EmberThreadShares *shares, guint32 index, guint32 n_chosen)
{
  const EmberThreadGroup *group = &shares->groups->groups[index];
  if (group->thread != EMBER_NONE || !ember_profile_has_threads(shares->tree->profile))
    return NULL;

  if (n_chosen > 0 && n_chosen < group->n_threads) {
    g_autofree char *count = ember_wording_count(group->n_threads);
    g_autofree char *chosen = ember_wording_count(n_chosen);
    /* Translators: how many of a group's threads are chosen. */
    return g_strdup_printf(_("%s of %s chosen"), chosen, count);
  }
  guint32 n_threads = count_real_threads(shares->groups, index);
  g_autofree char *count = ember_wording_count(n_threads);
  return g_strdup_printf(ngettext("%s thread", "%s threads", n_threads), count);
}

void
ember_thread_row_fill(GtkWidget *row, const EmberThreadShares *shares, guint32 group,
                      guint32 n_chosen)
{
  const EmberThreadGroup *entry = &shares->groups->groups[group];
  g_autofree char *details = describe_group(shares, group, n_chosen);

  ember_share_row_fill(
      row, shares->tree,
      &(EmberShare){
          .name = group == 0 ? _("<All threads>") : entry->title,
          .tooltip = g_str_equal(entry->title, entry->name) ? NULL : entry->name,
          .details = details,
          .weight = shares->weights[group],
          .whole = shares->whole,
          .selected = shares->selected ? &shares->selected[group] : NULL,
          .difference = shares->differences && group > 0 ? &shares->differences[group] : NULL,
          .largest_points = shares->largest_points,
          .sparklines = shares->sparklines,
          .series = entry->thread,
      });
}
