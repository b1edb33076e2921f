/* Remembers a tab's view, and brings it back when its file is opened again. */
#include "app/document/ember-document-view-private.h"
#include "app/document/ember-resume-bar.h"
#include "app/settings/ember-recent.h"
#include "app/settings/ember-remembered.h"
#include "app/settings/ember-settings.h"
#include "app/sources/ember-file-state.h"
#include "model/base/ember-job-runner.h"
#include "model/session/ember-view-fit.h"

#include <glib/gi18n.h>

/* A crash or a logout loses at most this much. */
#define QUIET_MS 1000
#define STAMP_KEY "ember-stamp"
/* Of a baseline that came in the profile's own file. */
#define SAVED_STAMP "saved"
#define REMEMBERED                                                                                 \
  (EMBER_STATE_QUERY | EMBER_STATE_COMPARISON | EMBER_STATE_VIEW | EMBER_STATE_SELECTION)

struct _EmberResume {
  char *key;                 /* NULL for a source that is not remembered */
  char *load_stamp;          /* of the files as the running load found them */
  EmberRememberedView found; /* until the profile has arrived */
  gboolean has_begun;
  gboolean is_overruled; /* the command line has said what to show */
  gboolean is_resuming;
  gboolean is_rewritten;
  gboolean has_met_saved;
  gboolean shows_saved; /* what is being resumed is the view that came in the file */
  GPtrArray *lost;      /* options */
  GString *remarks;
  EmberJobRunner jobs;

  char *written; /* the view that needs no writing; NULL until the first has settled */
  guint write_source;
  gboolean has_failed;
  GtkWidget *bar; /* made when first needed */
};

/* Takes `sentence`. */
static void
remark(EmberResume *resume, char *sentence)
{
  g_string_append_printf(resume->remarks, "%s ", sentence);
  g_free(sentence);
}

static void
show_bar(EmberDocumentView *self, const char *parts)
{
  EmberResume *resume = self->resume;

  if (!*parts && resume->remarks->len == 0)
    return;
  if (!resume->bar) {
    resume->bar = ember_resume_bar_new();
    gtk_box_insert_child_after(self->content, resume->bar,
                               gtk_widget_get_first_child(GTK_WIDGET(self->content)));
  }
  ember_resume_bar_show(EMBER_RESUME_BAR(resume->bar), parts, resume->remarks->str);
  g_string_truncate(resume->remarks, 0);
}

static const char *
get_stamp(EmberProfile *profile)
{
  return profile ? g_object_get_data(G_OBJECT(profile), STAMP_KEY) : NULL;
}

const char *
ember_document_view_get_stamp(EmberDocumentView *self)
{
  return get_stamp(ember_analysis_get_profile(self->analysis));
}

/* Remembering */

static gboolean
is_settled(EmberDocumentView *self)
{
  return self->has_shown_content && !self->asked.query && !self->resume->is_resuming;
}

/* Returns a text that differs whenever the view does. */
static char *
gather(EmberDocumentView *self, EmberRememberedView *view)
{
  EmberSource *baseline = ember_document_get_baseline(self->document);
  g_auto(EmberViewState) state = {0};

  ember_document_view_get_state(self, &state);
  *view = (EmberRememberedView){
      g_strdup(ember_document_view_get_stamp(self)), ember_view_state_to_words(&state, REMEMBERED),
      baseline != NULL, baseline ? ember_source_ref(baseline) : NULL,
      g_strdup(ember_document_compares_with_saved(self->document)
                   ? SAVED_STAMP
                   : get_stamp(ember_analysis_get_baseline(self->analysis)))};

  g_autofree char *words = g_strjoinv("\n", view->words);
  return g_strjoin("\n", view->stamp, words, baseline ? baseline->location : NULL,
                   view->baseline_stamp, NULL);
}

/* What did not come back is kept in the store until the user changes something. */
static void
take_as_written(EmberDocumentView *self)
{
  g_auto(EmberRememberedView) view = {0};

  g_free(self->resume->written);
  self->resume->written = gather(self, &view);
}

static void
write_view(EmberDocumentView *self)
{
  EmberResume *resume = self->resume;
  const EmberSource *source = ember_document_get_source(self->document);
  g_auto(EmberRememberedView) view = {0};
  g_autoptr(GError) error = NULL;

  g_clear_handle_id(&resume->write_source, g_source_remove);
  if (!resume->key || !resume->written || !is_settled(self))
    return;
  g_autofree char *text = gather(self, &view);
  if (g_str_equal(text, resume->written) ||
      ember_files_get_state(source->files) & EMBER_FILE_HAS_WRITER)
    return;
  if (ember_remembered_write_view(source, &view, &error)) {
    g_free(resume->written);
    resume->written = g_steal_pointer(&text);
  } else if (!resume->has_failed) {
    resume->has_failed = TRUE;
    /* Translators: %s is a sentence that gives the cause. */
    remark(resume, g_strdup_printf(_("This view cannot be remembered. %s"), error->message));
    show_bar(self, "");
  }
}

static void
on_quiet(gpointer data)
{
  EmberDocumentView *self = data;

  self->resume->write_source = 0;
  write_view(self);
}

static void
queue_write(EmberDocumentView *self)
{
  g_clear_handle_id(&self->resume->write_source, g_source_remove);
  if (self->resume->key)
    self->resume->write_source = g_timeout_add_once(QUIET_MS, on_quiet, self);
}

/* Resuming */

static gboolean
has_saved_view(EmberDocumentView *self)
{
  const EmberSaved *saved = ember_document_view_get_saved(self);

  return saved && (*saved->view || saved->baseline);
}

static char *
list_parts(EmberDocumentView *self)
{
  g_auto(EmberViewState) state = {0};

  ember_document_view_get_state(self, &state);
  g_autofree char *parts =
      ember_resume_list_parts(&state, ember_analysis_get_profile(self->analysis),
                              ember_analysis_get_baseline(self->analysis) != NULL);
  /* The bar is also the way back to a saved view. */
  return g_strdup(!*parts && has_saved_view(self) ? C_("resumed", "view") : parts);
}

gboolean
ember_document_view_finish_resuming(EmberDocumentView *self, const GPtrArray *lost)
{
  EmberResume *resume = self->resume;
  const char *view = gtk_stack_get_visible_child_name(self->views);

  if (!resume->is_resuming) {
    queue_write(self);
    return FALSE;
  }
  resume->is_resuming = FALSE;
  for (guint i = 0; i < lost->len; i++) {
    /* The analysis has gone as far along the path as it could. */
    if (g_str_has_prefix(lost->pdata[i], "--zoom="))
      ember_analysis_zoom_to(self->analysis, NULL);
    if (!g_str_has_prefix(lost->pdata[i], "--select="))
      g_ptr_array_add(resume->lost, g_strdup(lost->pdata[i]));
  }
  if (ember_document_view_explain_off(self, view)) {
    g_ptr_array_add(resume->lost, g_strconcat("--view=", view, NULL));
    ember_document_view_show_view(self, "graph");
  }

  g_autofree char *parts = resume->shows_saved ? g_strdup("") : list_parts(self);
  if (resume->shows_saved)
    ember_document_view_finish_saved(self);
  else
    ember_document_view_make_search_plain(self);
  resume->shows_saved = FALSE;
  if (resume->is_rewritten && (*parts || resume->lost->len > 0))
    remark(resume, g_strdup(_("The file has been rewritten since you last looked at it.")));
  if (resume->lost->len > 0)
    remark(resume, ember_resume_describe_lost(resume->lost));
  g_ptr_array_set_size(resume->lost, 0);
  show_bar(self, parts);
  take_as_written(self);
  return TRUE;
}

static void
resume_baseline(EmberDocumentView *self)
{
  const EmberRememberedView *found = &self->resume->found;
  g_autofree char *key = found->baseline ? ember_remembered_dup_key(found->baseline) : NULL;
  g_autofree char *stamp = key ? ember_remembered_dup_stamp(found->baseline) : NULL;

  if (!key && g_strcmp0(found->baseline_stamp, SAVED_STAMP) == 0) {
    ember_document_compare_with_saved(self->document);
    return;
  }
  if (key)
    ember_document_compare(self->document, ember_source_ref(found->baseline));
  if (key && g_strcmp0(stamp, found->baseline_stamp) != 0)
    remark(self->resume, g_strdup(_("The baseline has been rewritten since.")));
  else if (!key && found->baseline)
    remark(self->resume,
           g_strdup_printf(_("The baseline %s is no longer there."), found->baseline->location));
  else if (!key && found->compares)
    remark(self->resume, g_strdup(_("The baseline was not a file, so it could not be kept.")));
}

static void
show_resumed(EmberDocumentView *self, const EmberViewState *state)
{
  resume_baseline(self);
  ember_remembered_view_clear(&self->resume->found);
  ember_analysis_keep_leaf(self->analysis);
  ember_document_view_show_state(self, state);
}

typedef struct {
  EmberViewState state;
  EmberProfile *profile;
  GPtrArray *lost;
} Fitting;

static void
fit(gpointer data, GCancellable *cancellable)
{
  Fitting *job = data;

  ember_view_state_fit(&job->state, job->profile, job->lost, cancellable);
}

static void
on_fitted(gpointer owner, gpointer data)
{
  EmberDocumentView *self = owner;
  Fitting *job = data;
  gboolean has_moved_on;

  g_object_get(self->analysis, "can-go-back", &has_moved_on, NULL);
  if (has_moved_on) {
    ember_document_view_overrule_resume(self);
    return;
  }
  g_ptr_array_extend_and_steal(self->resume->lost, g_steal_pointer(&job->lost));
  show_resumed(self, &job->state);
}

static void
free_fitting(gpointer data)
{
  Fitting *job = data;

  ember_view_state_clear(&job->state);
  g_object_unref(job->profile);
  g_clear_pointer(&job->lost, g_ptr_array_unref);
  g_free(job);
}

static void
start_resuming(EmberDocumentView *self)
{
  static const EmberJobType type = {fit, on_fitted, free_fitting};
  EmberResume *resume = self->resume;
  gboolean is_same = g_strcmp0(resume->found.stamp, ember_document_view_get_stamp(self)) == 0;
  g_auto(EmberViewState) state = {0};

  resume->is_resuming = TRUE;
  resume->is_rewritten = !is_same;
  ember_view_state_init(&state);
  ember_view_state_read_words(&state, (const char *const *)resume->found.words, REMEMBERED,
                              resume->lost);
  /* A part of the width holds other frames in another recording, and in another order. */
  if (!is_same && state.viewport.right > 0) {
    g_ptr_array_add(resume->lost, g_strdup("--viewport"));
    state.viewport = (EmberViewport){0, 0};
  }
  if (!is_same && state.time_window.is_set) {
    g_ptr_array_add(resume->lost, g_strdup("--time-window"));
    state.time_window.is_set = FALSE;
  }
  if (state.viewport.right == 0 && state.query->order != EMBER_ORDER_FILE)
    state.query->order = ember_settings_get_order();
  if (is_same) {
    show_resumed(self, &state);
    return;
  }

  Fitting *job = g_new0(Fitting, 1);
  ember_view_state_copy(&job->state, &state);
  job->profile = g_object_ref(ember_analysis_get_profile(self->analysis));
  job->lost = g_ptr_array_new_with_free_func(g_free);
  ember_job_runner_run(&resume->jobs, &type, job, self);
}

/* Loading makes the file a recent one, so this comes first. */
static void
look_up(EmberDocumentView *self)
{
  EmberResume *resume = self->resume;
  const EmberSource *source = ember_document_get_source(self->document);
  g_autofree char *key = ember_remembered_dup_key(source);
  g_autoptr(GError) error = NULL;

  if (!key || g_strcmp0(key, resume->key) == 0)
    return;
  g_free(resume->key);
  resume->key = g_steal_pointer(&key);
  resume->has_begun = FALSE;
  ember_remembered_view_clear(&resume->found);
  if (!ember_remembered_read_view(source, &resume->found, &error) && error)
    /* Translators: %s is a sentence that gives the cause. */
    remark(resume, g_strdup_printf(_("The last view cannot be brought back. %s"), error->message));
}

static void
resume_saved(EmberDocumentView *self)
{
  ember_remembered_view_clear(&self->resume->found);
  self->resume->is_resuming = self->resume->shows_saved = TRUE;
  ember_document_view_show_saved(self);
}

/* FALSE if the file's view gives way to the command line, or to what the user has made of it. */
static gboolean
begin_with_saved(EmberDocumentView *self)
{
  const EmberResume *resume = self->resume;

  ember_document_view_take_saved_look(self);
  if (resume->is_overruled && !ember_document_get_progress(self->document) &&
      !ember_document_get_baseline(self->document) &&
      !ember_query_has_baseline(ember_analysis_get_query(self->analysis)))
    ember_document_compare_with_saved(self->document);
  if (resume->is_overruled ||
      (resume->found.words &&
       g_strcmp0(resume->found.stamp, ember_document_view_get_stamp(self)) == 0))
    return FALSE;
  resume_saved(self);
  return TRUE;
}

static void
on_profile_arrived(EmberDocumentView *self)
{
  EmberResume *resume = self->resume;
  const EmberSource *source = ember_document_get_source(self->document);

  look_up(self);
  ember_document_view_find_notes(self, resume->key);

  gboolean meets_saved = !resume->has_met_saved && has_saved_view(self);
  resume->has_met_saved |= meets_saved;
  if (resume->has_begun || (!resume->key && !meets_saved))
    return;
  resume->has_begun = TRUE;
  /* A merged profile is remembered for as long as its first file is. */
  if (source->files->len > 1)
    ember_recent_add(source->files->pdata[0]);
  ember_remembered_follow_recent();

  /* What else is loading, or has loaded, is a baseline from the command line. */
  if (ember_document_get_progress(self->document) || ember_document_get_baseline(self->document))
    ember_document_view_overrule_resume(self);
  if (meets_saved && begin_with_saved(self))
    return;
  if (resume->found.words && !resume->is_overruled)
    start_resuming(self);
  else
    show_bar(self, "");
}

static void
on_document_changed(EmberDocumentView *self)
{
  EmberResume *resume = self->resume;
  EmberProfile *profile = ember_analysis_get_profile(self->analysis);
  EmberProfile *baseline = ember_analysis_get_baseline(self->analysis);
  const EmberSource *source = ember_document_get_source(self->document);

  if (baseline && !get_stamp(baseline) && ember_document_get_baseline(self->document))
    g_object_set_data_full(G_OBJECT(baseline), STAMP_KEY,
                           ember_remembered_dup_stamp(ember_document_get_baseline(self->document)),
                           g_free);
  if (profile && !get_stamp(profile)) {
    g_object_set_data_full(G_OBJECT(profile), STAMP_KEY,
                           resume->load_stamp ? g_steal_pointer(&resume->load_stamp)
                                              : ember_remembered_dup_stamp(source),
                           g_free);
    on_profile_arrived(self);
  }
  if (!ember_document_get_progress(self->document))
    g_clear_pointer(&resume->load_stamp, g_free);
  /* A recording has no file until it ends. */
  else if (!resume->load_stamp && source->files->len > 0)
    resume->load_stamp = ember_remembered_dup_stamp(source);

  if (resume->key && !resume->written && is_settled(self))
    take_as_written(self);
  ember_document_view_enable_action(self, "start-afresh", self->has_shown_content);
  queue_write(self);
}

void
ember_document_view_overrule_resume(EmberDocumentView *self)
{
  EmberResume *resume = self->resume;

  ember_job_runner_cancel(&resume->jobs);
  resume->is_overruled = TRUE;
  resume->is_resuming = resume->shows_saved = FALSE;
  g_ptr_array_set_size(resume->lost, 0);
  g_string_truncate(resume->remarks, 0);
  g_free(resume->written);
  resume->written = g_strdup("");
  if (resume->bar)
    gtk_widget_set_visible(resume->bar, FALSE);
  queue_write(self);
}

static void
start_afresh(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;
  g_auto(EmberViewState) state = {0};

  if (has_saved_view(self)) {
    ember_document_view_overrule_resume(self);
    ember_document_view_take_saved_look(self);
    ember_document_view_show_saved(self);
    ember_document_view_finish_saved(self);
  } else {
    ember_view_state_init_for(&state, ember_analysis_get_profile(self->analysis));
    state.query->order = ember_settings_get_order();
    ember_document_compare(self->document, NULL);
    ember_document_view_set_state(self, &state);
  }
  ember_document_view_focus_view(self);
}

void
ember_document_view_add_resume(EmberDocumentView *self)
{
  static const char *const signals[] = {"zoom-changed", "selection-changed", "search-changed"};

  self->resume = g_new0(EmberResume, 1);
  self->resume->lost = g_ptr_array_new_with_free_func(g_free);
  self->resume->remarks = g_string_new(NULL);
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions),
                                  &(GActionEntry){"start-afresh", start_afresh}, 1, self);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    ember_document_view_follow(self, signals[i], queue_write);
  g_signal_connect_swapped(self->views, "notify::visible-child", G_CALLBACK(queue_write), self);
  /* The timeline's zoom and the open folds change without a signal. */
  g_signal_connect_swapped(self->views, "unmap", G_CALLBACK(write_view), self);
  g_signal_connect_data(self->document, "changed", G_CALLBACK(on_document_changed), self, NULL,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  look_up(self);
  on_document_changed(self);
}

void
ember_document_view_end_resume(EmberDocumentView *self)
{
  EmberResume *resume = self->resume;

  if (resume->write_source)
    write_view(self);
  g_signal_handlers_disconnect_by_data(self->views, self);
  ember_job_runner_clear(&resume->jobs);
  ember_remembered_view_clear(&resume->found);
  g_ptr_array_unref(resume->lost);
  g_string_free(resume->remarks, TRUE);
  g_free(resume->key);
  g_free(resume->load_stamp);
  g_free(resume->written);
  g_clear_pointer(&self->resume, g_free);
}
