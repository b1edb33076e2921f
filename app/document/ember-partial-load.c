#include "app/document/ember-partial-load.h"

#include "model/base/ember-job-runner.h"
#include "model/combine/ember-combine.h"
#include "parsers/io/ember-progress-snapshot.h"

/* Before the first picture, and at least between two. */
#define PATIENCE (500 * G_TIME_SPAN_MILLISECOND)
/* After each picture the load has this many times as long to itself. */
#define REST_PER_WORK 10

struct _EmberPartialLoad {
  EmberDocument *document;
  EmberAnalysis *analysis; /* NULL until there is a snapshot */
  EmberJobRunner runner;
  gint64 started; /* the work on the last snapshot */
  gint64 due;
};

typedef struct {
  EmberProgress *progress;
  EmberSource *source;
  EmberProfile *profile;
  gboolean was_taken;
} Job;

static void
take_snapshot(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const EmberSourceOptions *options = &job->source->options;
  g_autoptr(EmberSnapshot) snapshot = ember_progress_take_snapshot(job->progress);
  g_autoptr(EmberProfile) profile = snapshot ? ember_snapshot_to_profile(snapshot) : NULL;

  job->profile = profile && options->load.stacks_reversed
                     ? ember_profile_reverse(profile, &options->limits, cancellable, NULL)
                     : g_steal_pointer(&profile);
  /* One that came to nothing was work too. */
  job->was_taken = snapshot != NULL;
}

static void
free_job(gpointer data)
{
  Job *job = data;

  ember_progress_unref(job->progress);
  ember_source_unref(job->source);
  g_clear_object(&job->profile);
  g_free(job);
}

static void
rest(EmberPartialLoad *self)
{
  gint64 now = g_get_monotonic_time();

  self->due = now + MAX(PATIENCE, REST_PER_WORK * (now - self->started));
}

/* Filters and transforms wait for the whole profile, as what they name may be yet to come. */
static void
start_analysis(EmberPartialLoad *self)
{
  EmberAnalysis *whole = ember_document_get_analysis(self->document);
  const EmberQuery *asked = ember_analysis_get_query(whole);
  g_autoptr(EmberQuery) query = ember_query_new();

  query->metric = g_strdup(asked->metric);
  query->grouping = asked->grouping;
  query->order = asked->order;
  query->inverted = asked->inverted;
  self->analysis = ember_analysis_new();
  ember_analysis_set_query(self->analysis, query);
  g_object_bind_property(whole, "raw-names", self->analysis, "raw-names", G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped(self->analysis, "tree-changed", G_CALLBACK(rest), self);
  g_signal_connect_swapped(self->analysis, "failed", G_CALLBACK(rest), self);
}

static void
on_snapshot(gpointer owner, gpointer data)
{
  EmberPartialLoad *self = owner;
  const Job *job = data;

  if (job->was_taken)
    rest(self);
  /* The tree of the whole profile may be under way, and must not be held up. */
  if (!job->profile || ember_document_get_progress(self->document) != job->progress)
    return;
  if (!self->analysis)
    start_analysis(self);
  ember_analysis_set_profile(self->analysis, job->profile);
}

EmberPartialLoad *
ember_partial_load_new(EmberDocument *document)
{
  EmberPartialLoad self = {document, .due = g_get_monotonic_time() + PATIENCE};

  return g_memdup2(&self, sizeof self);
}

void
ember_partial_load_free(EmberPartialLoad *self)
{
  ember_job_runner_clear(&self->runner);
  if (self->analysis)
    g_signal_handlers_disconnect_by_data(self->analysis, self);
  g_clear_object(&self->analysis);
  g_free(self);
}

static gboolean
is_due(EmberPartialLoad *self)
{
  /* Once the document has its profile, any progress is that of a baseline. */
  return g_get_monotonic_time() >= self->due && !ember_job_runner_is_busy(&self->runner) &&
         !(self->analysis && ember_analysis_is_busy(self->analysis)) &&
         !ember_analysis_get_profile(ember_document_get_analysis(self->document));
}

EmberAnalysis *
ember_partial_load_poll(EmberPartialLoad *self)
{
  static const EmberJobType type = {take_snapshot, on_snapshot, free_job};
  EmberProgress *progress = ember_document_get_progress(self->document);

  if (progress && is_due(self)) {
    Job job = {ember_progress_ref(progress),
               ember_source_ref(ember_document_get_source(self->document))};

    self->started = g_get_monotonic_time();
    ember_job_runner_run(&self->runner, &type, g_memdup2(&job, sizeof job), self);
  }
  return self->analysis && ember_analysis_get_tree(self->analysis) ? self->analysis : NULL;
}
