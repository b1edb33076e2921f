/* Computing trees and searches off the main thread. */
#include "model/base/ember-parallel.h"
#include "model/combine/ember-combine.h"
#include "model/combine/ember-function-match.h"
#include "model/profile/ember-saved.h"
#include "model/session/ember-analysis-private.h"

/* What is narrower than a pixel on a wide screen is not drawn until the user zooms. */
#define VISIBLE_SHARE (1.0 / 2500)

typedef struct {
  EmberResult result;
  GError *error;
  EmberQuery *query;
  EmberCallTree *previous;
  EmberHotspots *previous_hotspots;
  EmberFunctionTable *previous_functions;
  EmberProfile *joined; /* the last comparison, if it still applies */
  gboolean adapts;      /* the profile is new, so the query bends to it rather than failing */
  gboolean keeps_leaf;

  char *search_text;
  EmberSearchFlags search_flags;
  EmberSearch *previous_search;
  EmberSearch *search;
  GError *search_error;
} Job;

void
ember_result_clear(EmberResult *result)
{
  g_clear_pointer(&result->functions, ember_function_table_unref);
  g_clear_pointer(&result->hotspots, ember_hotspots_unref);
  g_clear_object(&result->view_tree);
  g_clear_object(&result->tree);
  g_clear_object(&result->baseline);
  g_clear_object(&result->profile);
}

static void
free_job(gpointer data)
{
  Job *job = data;

  g_clear_error(&job->error);
  ember_result_clear(&job->result);
  g_clear_pointer(&job->query, ember_query_free);
  g_clear_object(&job->previous);
  g_clear_pointer(&job->previous_hotspots, ember_hotspots_unref);
  g_clear_pointer(&job->previous_functions, ember_function_table_unref);
  g_clear_object(&job->joined);
  g_clear_pointer(&job->previous_search, ember_search_unref);
  g_clear_pointer(&job->search, ember_search_unref);
  g_clear_error(&job->search_error);
  g_free(job->search_text);
  g_free(job);
}

static Job *
new_job(EmberAnalysis *self)
{
  Job *job = g_new0(Job, 1);

  g_set_object(&job->previous, self->shown.tree);
  job->previous_hotspots = self->shown.hotspots ? ember_hotspots_ref(self->shown.hotspots) : NULL;
  job->previous_functions =
      self->shown.functions ? ember_function_table_ref(self->shown.functions) : NULL;
  job->search_text = g_strdup(self->search_text);
  job->search_flags = self->search_flags;
  job->previous_search = self->search ? ember_search_ref(self->search) : NULL;
  return job;
}

void
ember_adapt_thread_labels(GPtrArray *labels, const EmberProfile *profile)
{
  g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) lost = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (EmberThreadId id = 0; labels->len > 0 && id < profile->n_threads; id++) {
    g_hash_table_add(present, g_strdup(profile->threads[id].label));
    if (profile->threads[id].tid != EMBER_UNKNOWN)
      g_hash_table_add(present, g_strdup_printf("%" G_GINT64_FORMAT, profile->threads[id].tid));
  }
  for (guint i = labels->len; i-- > 0;)
    if (!g_hash_table_remove(present, labels->pdata[i])) {
      g_hash_table_add(lost, ember_thread_dup_stable_name(labels->pdata[i]));
      g_ptr_array_remove_index(labels, i);
    }
  for (EmberThreadId id = 0; g_hash_table_size(lost) > 0 && id < profile->n_threads; id++) {
    g_autofree char *name = ember_thread_dup_stable_name(profile->threads[id].label);

    if (g_hash_table_contains(lost, name) &&
        g_hash_table_remove(present, profile->threads[id].label))
      g_ptr_array_add(labels, g_strdup(profile->threads[id].label));
  }
}

static void
adapt_query(EmberQuery *query, const EmberProfile *profile)
{
  if (query->metric && ember_profile_find_metric(profile, query->metric) == EMBER_NONE)
    g_clear_pointer(&query->metric, g_free);
  if (!profile->sample_time)
    query->range.is_set = query->baseline_range.is_set = FALSE;
  if (!ember_profile_has_stacks(profile)) {
    query->inverted = FALSE;
    ember_query_remove_filters(query);
  }
}

static gpointer
make_function_table(gpointer data)
{
  const Job *job = data;

  return ember_function_table_renew(job->result.tree, job->previous_functions);
}

static gpointer
make_hotspots(gpointer data)
{
  const Job *job = data;
  const EmberCallTree *tree = job->result.tree, *previous = job->previous;

  /* Inverting or reordering changes none of them. */
  if (previous && previous->weights == tree->weights &&
      ember_call_tree_get_origins(previous) == ember_call_tree_get_origins(tree))
    return ember_hotspots_ref(job->previous_hotspots);
  return ember_hotspots_new_explaining(tree, EMBER_ANALYSIS_N_EXPLAINED);
}

/* None needs another, so they take a core each. */
static void
make_views(Job *job, GCancellable *cancellable)
{
  EmberResult *result = &job->result;
  EmberTask functions = ember_task_start(make_function_table, job, TRUE);
  EmberTask hotspots = ember_task_start(make_hotspots, job, TRUE);

  result->view_tree = ember_view_tree_new(result->tree);
  ember_view_tree_prepare(result->view_tree, VISIBLE_SHARE, cancellable);
  result->hotspots = ember_task_finish(&hotspots);
  result->functions = ember_task_finish(&functions);
}

static gboolean
compute(Job *job, GCancellable *cancellable, GError **error)
{
  EmberResult *result = &job->result;
  EmberProfile *profile = result->profile;

  if (job->adapts)
    adapt_query(job->query, profile);
  if (!job->previous && !job->keeps_leaf)
    ember_query_default_leaf(job->query, NULL, profile);
  if (result->baseline && !job->joined) {
    const char *metric = job->query->metric;
    const char *names[] = {ember_profile_get_paired_metric(profile, result->baseline, metric),
                           metric};

    job->joined = ember_profile_compare(result->baseline, profile, names, job->query->grouping,
                                        cancellable, error);
  }
  if (result->baseline && !(profile = job->joined))
    return FALSE;
  if (job->adapts)
    adapt_query(job->query, profile);
  ember_adapt_thread_labels(job->query->thread_labels, profile);

  result->tree = ember_call_tree_new(profile, job->query, job->previous, cancellable, error);
  if (!result->tree || g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  make_views(job, cancellable);
  return TRUE;
}

static void
search_in(Job *job, EmberCallTree *tree, GCancellable *cancellable)
{
  if (job->search_text)
    job->search = ember_search_new(tree, job->search_text, job->search_flags, job->previous_search,
                                   cancellable, &job->search_error);
}

static void
work_on_tree(gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (compute(job, cancellable, &job->error))
    search_in(job, job->result.tree, cancellable);
}

static void
take_search(EmberAnalysis *self, Job *job)
{
  g_clear_pointer(&self->search, ember_search_unref);
  g_clear_pointer(&self->steps, g_array_unref);
  g_clear_error(&self->search_error);
  if (job) {
    self->search = g_steal_pointer(&job->search);
    self->search_error = g_steal_pointer(&job->search_error);
  }
}

static void
settle_on_query(EmberAnalysis *self, const EmberQuery *query)
{
  if (ember_query_equal(self->query, query))
    return;
  ember_query_free(self->query);
  self->query = ember_query_copy(query);
  ember_analysis_amend_place(self);
  ember_analysis_emit(self, EMBER_ANALYSIS_QUERY_CHANGED);
}

static void
show_result(EmberAnalysis *self, Job *job)
{
  EmberResult old = self->shown;
  gboolean has_wanted_search = g_strcmp0(job->search_text, self->search_text) == 0 &&
                               job->search_flags == self->search_flags;

  if (!ember_job_runner_is_busy(&self->tree_jobs))
    settle_on_query(self, job->query);
  g_clear_pointer(&self->note_map, ember_note_map_free);
  self->shown = job->result;
  self->highlight = EMBER_NONE;
  job->result = (EmberResult){0};
  ember_job_runner_cancel(&self->search_jobs);
  take_search(self, job);
  ember_analysis_restore_zoom(self);
  ember_analysis_carry_selection(self, old.view_tree);
  ember_analysis_emit(self, EMBER_ANALYSIS_TREE_CHANGED);
  ember_result_clear(&old);
  if (!has_wanted_search)
    ember_analysis_update_search(self);
}

static void
fall_back(EmberAnalysis *self, const GError *error)
{
  if (self->shown.tree) {
    g_set_object(&self->profile, self->shown.profile);
    g_set_object(&self->baseline, self->shown.baseline);
    settle_on_query(self, self->shown.tree->query);
  }
  g_signal_emit_by_name(self, "failed", error);
}

static void
on_tree_done(gpointer owner, gpointer data)
{
  g_autoptr(EmberAnalysis) self = g_object_ref(owner); /* a handler may close the tab */
  Job *job = data;

  if (!job->error)
    show_result(self, job);
  else if (!ember_job_runner_is_busy(&self->tree_jobs))
    fall_back(self, job->error);
  g_object_notify(G_OBJECT(self), "busy");
}

void
ember_analysis_update_tree(EmberAnalysis *self, gboolean interrupt)
{
  static const EmberJobType type = {work_on_tree, on_tree_done, free_job};
  const EmberCallTree *shown = self->shown.tree;
  Job *job;

  if (interrupt)
    ember_job_runner_cancel(&self->tree_jobs);
  if (!self->profile)
    return;

  job = new_job(self);
  job->query = ember_query_copy(self->query);
  job->keeps_leaf = self->keeps_leaf;
  job->adapts = self->profile != self->shown.profile || self->baseline != self->shown.baseline;
  g_set_object(&job->result.profile, self->profile);
  g_set_object(&job->result.baseline, self->baseline);
  if (self->baseline && !job->adapts && shown->query->grouping == self->query->grouping &&
      g_strcmp0(shown->query->metric, self->query->metric) == 0)
    job->joined = g_object_ref(shown->profile);
  ember_job_runner_run(&self->tree_jobs, &type, job, self);
  g_object_notify(G_OBJECT(self), "busy");
}

static void
work_on_search(gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  search_in(job, job->previous, cancellable);
}

static void
on_search_done(gpointer owner, gpointer job)
{
  g_autoptr(EmberAnalysis) self = g_object_ref(owner);

  take_search(self, job);
  ember_analysis_emit(self, EMBER_ANALYSIS_SEARCH_CHANGED);
  g_object_notify(G_OBJECT(self), "busy");
}

void
ember_analysis_update_search(EmberAnalysis *self)
{
  static const EmberJobType type = {work_on_search, on_search_done, free_job};

  ember_job_runner_cancel(&self->search_jobs);
  if (self->search_text && self->shown.tree) {
    ember_job_runner_run(&self->search_jobs, &type, new_job(self), self);
  } else if (self->search || self->search_error) {
    take_search(self, NULL);
    ember_analysis_emit(self, EMBER_ANALYSIS_SEARCH_CHANGED);
  }
  g_object_notify(G_OBJECT(self), "busy");
}
