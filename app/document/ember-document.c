#include "app/document/ember-document.h"

#include "app/settings/ember-recent.h"
#include "app/settings/ember-settings.h"
#include "app/sources/ember-file-state.h"
#include "model/base/ember-job-runner.h"
#include "model/profile/ember-saved.h"
#include "model/profile/ember-units.h"

#include <glib/gi18n.h>

/* A file is read again once its writer has been quiet for this long. */
#define SETTLE_MS 400
/* Closing a file does not always raise an event, so its writer is looked for this often. */
#define WRITER_POLL_MS 500
#define SOURCE_KEY "ember-source"

/* The reading of one source. */
typedef struct {
  EmberSource *source;
  EmberProgress *progress; /* set while it runs */
  EmberJobRunner runner;
} Load;

typedef struct {
  EmberSource *source;
  EmberProgress *progress;
  EmberProfile *profile;
  EmberFileState state; /* of the files while they were read */
  GError *error;
  GHashTable *offers;
} Job;

typedef struct {
  EmberProfile *profile;
  EmberFileState state;
  gboolean is_whole;
} Reading;

struct _EmberDocument {
  GObject parent_instance;

  EmberAnalysis *analysis;
  Load main;
  Load baseline;
  GError *error;
  gboolean is_automatic; /* nobody asked for the running load, so its failure must not interrupt */
  GPtrArray *monitors;
  guint settle_source;

  Reading shown;
  Reading held; /* kept back, as it is unfinished and the one shown is whole */
};

G_DEFINE_FINAL_TYPE(EmberDocument, ember_document, G_TYPE_OBJECT)

static void
announce(EmberDocument *self)
{
  g_object_notify(G_OBJECT(self), "loading");
  g_signal_emit_by_name(self, "changed");
}

static const EmberSaved *
get_saved(EmberDocument *self)
{
  const EmberProfile *profile = ember_analysis_get_profile(self->analysis);

  return profile ? ember_profile_get_saved(profile) : NULL;
}

static void
stop(Load *load)
{
  /* Not merely cancelled, as the next must not wait for one that is stuck on a pipe. */
  ember_job_runner_clear(&load->runner);
  g_clear_pointer(&load->progress, ember_progress_unref);
}

static void
read_source(gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->state = ember_files_get_state(job->source->files) & EMBER_FILE_HAS_WRITER;
  job->offers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
  job->profile =
      ember_source_open_offering(job->source, job->offers, job->progress, cancellable, &job->error);
  job->state |= ember_files_get_state(job->source->files);
}

static void
free_job(gpointer data)
{
  Job *job = data;

  ember_source_unref(job->source);
  ember_progress_unref(job->progress);
  g_clear_object(&job->profile);
  g_clear_error(&job->error);
  g_clear_pointer(&job->offers, g_hash_table_unref);
  g_free(job);
}

/* Takes `source`. */
static void
start(EmberDocument *self, Load *load, EmberSource *source, const EmberJobType *type)
{
  Job job = {ember_source_ref(source), ember_progress_new()};

  stop(load);
  g_clear_pointer(&load->source, ember_source_unref);
  *load = (Load){source, ember_progress_ref(job.progress)};
  ember_job_runner_run(&load->runner, type, g_memdup2(&job, sizeof job), self);
  announce(self);
}

/* In formats that mark no end, a cut shows as a lost line end together with a new warning. */
static gboolean
is_whole(const EmberProfile *profile, EmberFileState state, const Reading *previous)
{
  gboolean has_lost_end = previous->profile &&
                          state & ~previous->state & EMBER_FILE_ENDS_MID_LINE &&
                          g_str_equal(profile->format, previous->profile->format) &&
                          profile->warnings->len > previous->profile->warnings->len;

  return !(state & EMBER_FILE_HAS_WRITER) && !profile->is_cut_short && !has_lost_end;
}

static void
show(EmberDocument *self, Reading reading)
{
  gboolean renews_baseline = ember_document_compares_with_saved(self);

  g_set_object(&self->shown.profile, reading.profile);
  self->shown = reading;
  ember_analysis_set_profile(self->analysis, reading.profile);
  if (renews_baseline) {
    ember_analysis_set_baseline(self->analysis, NULL);
    ember_document_compare_with_saved(self);
  }
}

static void load(EmberDocument *self, EmberSource *source, gboolean is_automatic);

static gboolean
poll_writer(gpointer data)
{
  EmberDocument *self = data;

  if (ember_files_get_state(self->main.source->files) & EMBER_FILE_HAS_WRITER)
    return G_SOURCE_CONTINUE;
  self->settle_source = 0;
  load(self, ember_source_ref(self->main.source), TRUE);
  return G_SOURCE_REMOVE;
}

static void
receive(EmberDocument *self, EmberProfile *profile, EmberFileState state)
{
  Reading reading = {profile, state, is_whole(profile, state, &self->shown)};

  if (reading.is_whole || !self->shown.is_whole) {
    show(self, reading);
  } else {
    self->held = reading;
    g_object_ref(profile);
    self->error =
        g_error_new_literal(G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                            state & EMBER_FILE_HAS_WRITER ? _("The file is still being written.")
                                                          : _("The file is now cut short."));
  }
  if (self->held.profile && state & EMBER_FILE_HAS_WRITER && !self->settle_source)
    self->settle_source = g_timeout_add(WRITER_POLL_MS, poll_writer, self);
}

static GError *
new_cancellation(gboolean keeps_part)
{
  return g_error_new_literal(G_IO_ERROR, G_IO_ERROR_CANCELLED,
                             keeps_part ? _("Loading was stopped, so the rest is missing.")
                                        : _("Loading was cancelled."));
}

static void
settle_source(EmberDocument *self, Job *job)
{
  EmberSource *settled = job->source->kind->settle(job->source);

  ember_source_unref(job->source);
  ember_source_unref(self->main.source);
  job->source = ember_source_ref(settled);
  self->main.source = settled;
}

static void
on_loaded(gpointer owner, gpointer data)
{
  g_autoptr(EmberDocument) self = g_object_ref(owner);
  Job *job = data;
  gboolean is_first = ember_analysis_get_profile(self->analysis) == NULL;

  g_clear_pointer(&self->main.progress, ember_progress_unref);
  if (job->profile && job->source->kind->settle)
    settle_source(self, job);
  self->error = g_cancellable_is_cancelled(job->source->stop)
                    ? new_cancellation(job->profile != NULL)
                    : g_steal_pointer(&job->error);
  if (job->profile)
    receive(self, job->profile, job->state);
  else if (!is_first && !self->is_automatic)
    g_signal_emit_by_name(self, "problem", self->error->message);
  if (job->profile && is_first && job->source->files->len == 1)
    ember_recent_add(job->source->files->pdata[0]);
  announce(self);
  if (is_first && !self->is_automatic && g_hash_table_size(job->offers) > 1)
    g_signal_emit_by_name(self, "offer", job->offers);
}

/* Takes `source`. */
static void
load(EmberDocument *self, EmberSource *source, gboolean is_automatic)
{
  static const EmberJobType type = {read_source, on_loaded, free_job};

  g_clear_error(&self->error);
  g_clear_object(&self->held.profile);
  g_clear_handle_id(&self->settle_source, g_source_remove);
  self->is_automatic = is_automatic;
  start(self, &self->main, source, &type);
}

static void
on_settled(gpointer data)
{
  EmberDocument *self = data;

  self->settle_source = 0;
  load(self, ember_source_ref(self->main.source), TRUE);
}

static void
on_file_changed(EmberDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_CHANGED && event != G_FILE_MONITOR_EVENT_CREATED &&
      event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    return;
  if (!g_settings_get_boolean(ember_settings_get(), "auto-reload"))
    return;
  g_clear_handle_id(&self->settle_source, g_source_remove);
  self->settle_source = g_timeout_add_once(SETTLE_MS, on_settled, self);
}

static void
watch(EmberDocument *self, GFile *file)
{
  const char *path = g_file_peek_path(file);
  /* A pipe changes as it is read, and would never be done with. */
  gboolean is_special =
      path && g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
  GFileMonitor *monitor = path && !is_special ? g_file_monitor_file(file, 0, NULL, NULL) : NULL;

  if (!monitor)
    return;
  g_file_monitor_set_rate_limit(monitor, SETTLE_MS / 2);
  g_signal_connect_object(monitor, "changed", G_CALLBACK(on_file_changed), self, G_CONNECT_SWAPPED);
  g_ptr_array_add(self->monitors, monitor);
}

static EmberQuery *
new_query(void)
{
  EmberQuery *query = ember_query_new();

  query->order = ember_settings_get_order();
  return query;
}

static void
on_query_failed(EmberDocument *self, const GError *error)
{
  gboolean has_tree = ember_analysis_get_tree(self->analysis) != NULL;
  gboolean has_baseline = ember_analysis_get_baseline(self->analysis) != NULL;
  g_autoptr(EmberQuery) plain = new_query();

  if (has_tree || has_baseline ||
      !ember_query_equal(ember_analysis_get_query(self->analysis), plain))
    g_signal_emit_by_name(self, "problem", error->message);
  else if (!self->error)
    self->error = g_error_copy(error);
  /* A baseline or an option that does not fit must not keep the profile itself from showing. */
  if (!has_tree && has_baseline)
    ember_analysis_set_baseline(self->analysis, NULL);
  else if (!has_tree)
    ember_analysis_set_query(self->analysis, plain);
  announce(self);
}

static void
ember_document_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, ember_document_get_progress(EMBER_DOCUMENT(object)) != NULL);
}

static void
ember_document_finalize(GObject *object)
{
  EmberDocument *self = EMBER_DOCUMENT(object);

  stop(&self->main);
  stop(&self->baseline);
  g_clear_pointer(&self->main.source, ember_source_unref);
  g_clear_pointer(&self->baseline.source, ember_source_unref);
  g_clear_handle_id(&self->settle_source, g_source_remove);
  g_clear_error(&self->error);
  g_clear_object(&self->shown.profile);
  g_clear_object(&self->held.profile);
  g_ptr_array_unref(self->monitors);
  g_object_unref(self->analysis);
  G_OBJECT_CLASS(ember_document_parent_class)->finalize(object);
}

static void
ember_document_class_init(EmberDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->get_property = ember_document_get_property;
  object_class->finalize = ember_document_finalize;
  g_object_class_install_property(object_class, 1,
                                  g_param_spec_boolean("loading", NULL, NULL, FALSE,
                                                       G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new("changed", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               0);
  g_signal_new("problem", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               1, G_TYPE_STRING);
  g_signal_new("offer", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_HASH_TABLE);
}

static void
ember_document_init(EmberDocument *self)
{
  g_autoptr(EmberQuery) query = new_query();

  self->monitors = g_ptr_array_new_with_free_func(g_object_unref);
  self->analysis = ember_analysis_new();
  ember_analysis_set_query(self->analysis, query);
  g_settings_bind(ember_settings_get(), "raw-names", self->analysis, "raw-names",
                  G_SETTINGS_BIND_GET);
  g_signal_connect_object(self->analysis, "tree-changed", G_CALLBACK(announce), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->analysis, "failed", G_CALLBACK(on_query_failed), self,
                          G_CONNECT_SWAPPED);
}

EmberDocument *
ember_document_new(EmberSource *source)
{
  EmberDocument *self = g_object_new(EMBER_TYPE_DOCUMENT, NULL);

  load(self, ember_source_ref(source), FALSE);
  for (guint i = 0; i < source->files->len; i++)
    watch(self, source->files->pdata[i]);
  return self;
}

EmberSource *
ember_document_get_source(EmberDocument *self)
{
  return self->main.source;
}

EmberAnalysis *
ember_document_get_analysis(EmberDocument *self)
{
  return self->analysis;
}

EmberProgress *
ember_document_get_progress(EmberDocument *self)
{
  return self->main.progress ? self->main.progress : self->baseline.progress;
}

const GError *
ember_document_get_error(EmberDocument *self)
{
  return self->error;
}

static char *
dup_total(const EmberProfile *profile, const EmberCallTree *tree)
{
  const EmberMetric *metric = tree->metric;
  const char *title = ember_metric_get_title(profile, metric);
  /* Other weights name what they count. */
  gboolean needs_title = metric->unit == EMBER_UNIT_NANOSECONDS ||
                         metric->unit == EMBER_UNIT_BYTES ||
                         (*metric->measure && !*metric->label && title != metric->name);
  g_autofree char *amount = ember_format_amount(metric, tree->weights->whole, EMBER_NUMBERS_LOCAL);

  /* Translators: a metric and its total, as in "CPU time: 1.24 s". */
  return needs_title ? g_strdup_printf(C_("total", "%s: %s"), title, amount)
                     : ember_format_weight(metric, tree->weights->whole, EMBER_NUMBERS_LOCAL);
}

char *
ember_document_dup_summary(EmberDocument *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  g_autofree char *total = NULL;
  g_autofree char *count = NULL;
  guint n_threads;

  if (!tree)
    return NULL;
  n_threads = ember_profile_count_threads(ember_analysis_get_profile(self->analysis));
  total = dup_total(ember_analysis_get_profile(self->analysis), tree);
  if (n_threads == 0)
    return g_steal_pointer(&total);
  count = ember_format_number(n_threads, 0, EMBER_NUMBERS_LOCAL);
  /* Translators: the first %s is a total such as "CPU samples: 2,607", the second a number. */
  return g_strdup_printf(ngettext("%s · %s thread", "%s · %s threads", n_threads), total, count);
}

gboolean
ember_document_can_reload(EmberDocument *self)
{
  return self->main.source->kind->can_reload;
}

gboolean
ember_document_holds_unfinished(EmberDocument *self)
{
  return self->held.profile != NULL;
}

void
ember_document_show_unfinished(EmberDocument *self)
{
  if (!self->held.profile)
    return;
  g_clear_error(&self->error);
  show(self, self->held);
  g_clear_object(&self->held.profile);
  announce(self);
}

void
ember_document_cancel(EmberDocument *self)
{
  if (self->main.progress && !ember_source_stop(self->main.source)) {
    self->error = new_cancellation(FALSE);
    stop(&self->main);
  }
  stop(&self->baseline);
  announce(self);
}

void
ember_document_find_symbols(EmberDocument *self, const char *folder)
{
  EmberSource *baseline = ember_document_get_baseline(self);

  if (!ember_document_can_reload(self))
    return;
  if (get_saved(self)) {
    g_signal_emit_by_name(self, "problem",
                          _("A .ember file keeps the names that it was saved with. Find the "
                            "symbols for the original recording, and save that again."));
    return;
  }
  load(self, ember_source_new_with_symbols(self->main.source, folder), FALSE);
  /* Names on one side only would make every function look new. */
  if (baseline && baseline->kind->can_reload && !self->baseline.progress)
    ember_document_compare(self, ember_source_new_with_symbols(baseline, folder));
}

void
ember_document_reverse_stacks(EmberDocument *self)
{
  if (ember_document_can_reload(self))
    load(self, ember_source_new_reversed(self->main.source), FALSE);
}

void
ember_document_choose_entry(EmberDocument *self, const char *path, EmberProfile *profile)
{
  EmberSource *source = ember_source_new_for_entry(self->main.source, path);

  self->shown.is_whole = FALSE;
  /* Read by itself, it gets the archive's warnings too. */
  if (source->kind->can_reload) {
    load(self, source, FALSE);
    return;
  }
  ember_source_unref(self->main.source);
  self->main.source = source;
  g_clear_error(&self->error);
  show(self, (Reading){profile});
  announce(self);
}

/* The analysis goes back to its last baseline when it refuses one, so each carries its source. */
static void
use_baseline(EmberDocument *self, EmberProfile *profile, EmberSource *source)
{
  g_object_set_data_full(G_OBJECT(profile), SOURCE_KEY, ember_source_ref(source),
                         (GDestroyNotify)ember_source_unref);
  ember_analysis_set_baseline(self->analysis, profile);
}

static void
on_baseline_loaded(gpointer owner, gpointer data)
{
  g_autoptr(EmberDocument) self = g_object_ref(owner);
  const Job *job = data;
  EmberProfile *profile = job->profile;

  g_clear_pointer(&self->baseline.progress, ember_progress_unref);
  if (profile && ember_document_get_baseline(self) == self->baseline.source &&
      !ember_analysis_get_baseline(self->analysis)->is_cut_short &&
      (profile->is_cut_short || job->state & EMBER_FILE_HAS_WRITER))
    g_signal_emit_by_name(self, "problem",
                          _("The baseline’s file is unfinished, so it stays as it was last read."));
  else if (profile)
    use_baseline(self, profile, self->baseline.source);
  else
    g_signal_emit_by_name(self, "problem", job->error->message);
  announce(self);
}

void
ember_document_compare(EmberDocument *self, EmberSource *baseline)
{
  static const EmberJobType type = {read_source, on_baseline_loaded, free_job};

  if (baseline) {
    start(self, &self->baseline, baseline, &type);
    return;
  }
  stop(&self->baseline);
  ember_analysis_set_baseline(self->analysis, NULL);
  announce(self);
}

void
ember_document_reload(EmberDocument *self)
{
  EmberSource *baseline = ember_document_get_baseline(self);

  if (!ember_document_can_reload(self))
    return;
  /* Not the baseline: a server would no longer have the profile from before. */
  ember_source_expire(self->main.source);
  load(self, ember_source_ref(self->main.source), FALSE);
  /* One that is still loading was chosen since, and is fresh anyway. */
  if (baseline && baseline->kind->can_reload && !self->baseline.progress)
    ember_document_compare(self, ember_source_ref(baseline));
}

void
ember_document_compare_with_document(EmberDocument *self, EmberDocument *baseline)
{
  EmberProfile *profile = ember_analysis_get_profile(baseline->analysis);

  if (!profile) {
    g_signal_emit_by_name(self, "problem", _("That tab has no profile to compare with yet."));
    return;
  }
  stop(&self->baseline);
  use_baseline(self, profile, baseline->main.source);
  announce(self);
}

void
ember_document_compare_with_saved(EmberDocument *self)
{
  const EmberSaved *saved = get_saved(self);

  if (!saved || !saved->baseline || self->main.source->options.is_whole)
    return;

  g_autoptr(EmberSource) source =
      ember_source_new_for_name(saved->baseline_name ? saved->baseline_name : _("Baseline"));
  use_baseline(self, saved->baseline, source);
}

gboolean
ember_document_compares_with_saved(EmberDocument *self)
{
  const EmberSaved *saved = get_saved(self);

  return saved && saved->baseline && saved->baseline == ember_analysis_get_baseline(self->analysis);
}

EmberSource *
ember_document_get_baseline(EmberDocument *self)
{
  EmberProfile *profile = ember_analysis_get_baseline(self->analysis);

  return profile ? g_object_get_data(G_OBJECT(profile), SOURCE_KEY) : NULL;
}
