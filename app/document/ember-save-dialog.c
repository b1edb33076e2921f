#include "app/document/ember-save-dialog.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/document/ember-document-view.h"
#include "app/document/ember-export-job.h"
#include "app/document/ember-saved-contents.h"
#include "app/export/ember-saved-writer.h"
#include "app/settings/ember-settings.h"
#include "model/session/ember-saved-view.h"
#include "parsers/source/ember-source-finder.h"
#include "widgets/common/ember-file-chooser.h"

#include <glib/gi18n.h>

/* The tab as it was when the dialog opened. Shared with the jobs, and changed only while there is
 * none that saves. */
typedef struct {
  EmberProfile *profile;
  EmberSaved *saved;
  EmberSource *source;
  EmberSource *baseline; /* nullable */
} Contents;

struct _EmberSaveDialog {
  AdwWindow parent_instance;

  GtkWidget *save;
  GtkSpinner *spinner;
  GtkLabel *problem;
  GtkGrid *contents;
  AdwActionRow *source_row;
  GtkSwitch *source;
  GtkLabel *source_files;

  GtkWidget *view;
  Contents *what;
  EmberJobRunner runner;
};

G_DEFINE_FINAL_TYPE(EmberSaveDialog, ember_save_dialog, ADW_TYPE_WINDOW)

typedef struct {
  Contents *what;
  char *remembered_folders; /* these two to find source files */
  EmberSaved *found;
  GFile *target; /* and these to save */
  GError *error;
} Job;

static void
clear_contents(gpointer data)
{
  Contents *self = data;

  g_object_unref(self->profile);
  ember_saved_free(self->saved);
  ember_source_unref(self->source);
  g_clear_pointer(&self->baseline, ember_source_unref);
}

static GFile *
get_file(const EmberSource *source)
{
  return source->files->len > 0 ? source->files->pdata[0] : NULL;
}

static void
free_job(gpointer data)
{
  Job *job = data;

  g_atomic_rc_box_release_full(job->what, clear_contents);
  g_free(job->remembered_folders);
  g_clear_pointer(&job->found, ember_saved_free);
  g_clear_object(&job->target);
  g_clear_error(&job->error);
  g_free(job);
  g_application_release(g_application_get_default());
}

static void
set_busy(EmberSaveDialog *self, gboolean is_busy)
{
  gtk_spinner_set_spinning(self->spinner, is_busy);
  gtk_widget_set_sensitive(self->save, !is_busy);
}

static void
start_job(EmberSaveDialog *self, const EmberJobType *type, Job job)
{
  /* Quitting waits for the worker, which leaves the old file as it was when cancelled. */
  g_application_hold(g_application_get_default());
  job.what = g_atomic_rc_box_acquire(self->what);
  set_busy(self, TRUE);
  ember_job_runner_run(&self->runner, type, g_memdup2(&job, sizeof job), self);
}

/* Source text */

static void
find_sources(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const Contents *what = job->what;
  g_autoptr(EmberSourceFinder) finder = ember_source_finder_new(
      what->source->options.load.source_folders, job->remembered_folders, get_file(what->source));

  ember_source_finder_use_saved(finder, what->profile);
  ember_source_finder_collect(finder, what->profile, job->found, cancellable);
  if (what->saved->baseline)
    ember_source_finder_collect(finder, what->saved->baseline, job->found, cancellable);
}

static void
on_sources_found(gpointer owner, gpointer data)
{
  EmberSaveDialog *self = owner;
  const EmberSaved *found = ((Job *)data)->found;
  guint count;
  g_autofree char *list = ember_saved_list_source_paths(found, &count);
  g_autofree char *summary = g_strdup_printf(
      ngettext("The whole text of %u file goes in:", "The whole text of %u files goes in:", count),
      count);

  g_ptr_array_unref(self->what->saved->sources);
  self->what->saved->sources = g_ptr_array_ref(found->sources);
  adw_action_row_set_subtitle(
      self->source_row,
      count > 0 ? summary : _("No source file was found. Choose their folder in the Source view."));
  gtk_label_set_text(self->source_files, list);
  gtk_widget_set_visible(GTK_WIDGET(self->source_files), count > 0);
  set_busy(self, FALSE);
}

static void
on_source_switched(EmberSaveDialog *self)
{
  static const EmberJobType type = {find_sources, on_sources_found, free_job};
  g_auto(GStrv) folders = g_settings_get_strv(ember_settings_get(), "source-folders");

  ember_job_runner_clear(&self->runner);
  g_ptr_array_set_size(self->what->saved->sources, 0);
  gtk_widget_set_visible(GTK_WIDGET(self->source_files), FALSE);
  set_busy(self, FALSE);
  adw_action_row_set_subtitle(self->source_row, gtk_switch_get_active(self->source)
                                                    ? _("Looking for the source files")
                                                    : _("No source text goes in."));
  if (gtk_switch_get_active(self->source))
    start_job(self, &type,
              (Job){.remembered_folders = g_strjoinv("\n", folders), .found = ember_saved_new()});
}

/* Saving */

/* A .ember file may take the place of the one that it was opened from, as it holds as much. */
static gboolean
is_saved_again(const Contents *what, GFile *target)
{
  g_autofree char *name = g_file_get_basename(target);

  return ember_profile_get_saved(what->profile) && !what->source->options.load.entry &&
         ember_saved_has_ending(name);
}

static void
save(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const Contents *what = job->what;

  if ((is_saved_again(what, job->target) ||
       ember_export_spares_input(job->target, what->source, &job->error)) &&
      ember_export_spares_input(job->target, what->baseline, &job->error))
    ember_save_to_file(what->profile, what->saved, job->target, cancellable, &job->error);
}

static void
on_saved(gpointer owner, gpointer data)
{
  EmberSaveDialog *self = owner;
  const Job *job = data;
  g_autofree char *name = ember_file_dup_public_name(job->target);
  g_autofree char *message = g_strdup_printf(_("Saved “%s”"), name);

  if (job->error) {
    set_busy(self, FALSE);
    gtk_widget_set_sensitive(GTK_WIDGET(self->source_row), TRUE);
    gtk_label_set_text(self->problem, job->error->message);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), TRUE);
    gtk_widget_grab_focus(self->save);
    return;
  }
  ember_document_view_mark_notes_saved(EMBER_DOCUMENT_VIEW(self->view));
  ember_show_toast(self->view, message);
  gtk_window_destroy(GTK_WINDOW(self));
}

static void
on_target_chosen(GtkWidget *window, GFile *const *files, guint n_files)
{
  static const EmberJobType type = {save, on_saved, free_job};
  EmberSaveDialog *self = EMBER_SAVE_DIALOG(window);

  gtk_widget_set_visible(GTK_WIDGET(self->problem), FALSE);
  gtk_widget_set_sensitive(GTK_WIDGET(self->source_row), FALSE);
  start_job(self, &type, (Job){.target = g_object_ref(files[0])});
}

static void
on_save(EmberSaveDialog *self)
{
  const EmberSource *source = self->what->source;
  GFile *file = source->files->len == 1 ? get_file(source) : NULL;
  g_autoptr(GFile) folder = file && g_file_is_native(file) ? g_file_get_parent(file) : NULL;
  g_autofree char *stem = ember_source_dup_stem(source);
  g_autofree char *name = g_strconcat(stem, EMBER_SAVED_ENDING, NULL);

  ember_choose_target(GTK_WIDGET(self), _("Save As"), folder, name, on_target_chosen);
}

/* The dialog */

static void
ember_save_dialog_dispose(GObject *object)
{
  EmberSaveDialog *self = EMBER_SAVE_DIALOG(object);

  ember_job_runner_clear(&self->runner);
  g_clear_object(&self->view);
  G_OBJECT_CLASS(ember_save_dialog_parent_class)->dispose(object);
}

static void
ember_save_dialog_finalize(GObject *object)
{
  g_atomic_rc_box_release_full(EMBER_SAVE_DIALOG(object)->what, clear_contents);
  G_OBJECT_CLASS(ember_save_dialog_parent_class)->finalize(object);
}

static void
ember_save_dialog_class_init(EmberSaveDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_save_dialog_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_save_dialog_finalize;

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-save-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, save);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, problem);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, contents);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, source_row);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, source);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, source_files);
  gtk_widget_class_bind_template_callback(widget_class, on_save);
  gtk_widget_class_bind_template_callback(widget_class, on_source_switched);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ember_save_dialog_init(EmberSaveDialog *self)
{
  self->what = g_atomic_rc_box_new0(Contents);
  gtk_widget_init_template(GTK_WIDGET(self));
}

static void
gather(Contents *what, EmberDocument *document, const EmberViewState *state, const char *panel)
{
  EmberAnalysis *analysis = ember_document_get_analysis(document);
  EmberProfile *baseline = ember_analysis_get_baseline(analysis);
  const EmberSearch *search = ember_analysis_get_search(analysis);
  EmberSaved *saved = what->saved = ember_saved_new();

  what->profile = g_object_ref(ember_analysis_get_profile(analysis));
  what->source = ember_source_ref(ember_document_get_source(document));
  saved->name = ember_export_name_source(what->source, what->profile);
  saved->recorded = ember_find_recording_time(what->profile, get_file(what->source));
  g_strfreev(saved->view);
  saved->view = ember_saved_view_from_state(state);
  saved->panel = g_strdup(panel);
  saved->is_search_plain = search && !(search->flags & EMBER_SEARCH_REGEX);
  if (!baseline)
    return;
  what->baseline = ember_source_ref(ember_document_get_baseline(document));
  saved->baseline = g_object_ref(baseline);
  saved->baseline_name = ember_export_name_source(what->baseline, NULL);
  saved->paired_metrics[EMBER_BEFORE] =
      g_strdup(ember_profile_get_paired_metric(what->profile, baseline, state->query->metric));
  saved->paired_metrics[EMBER_AFTER] = g_strdup(state->query->metric);
}

static void
list_contents(EmberSaveDialog *self, const GPtrArray *notes)
{
  g_auto(GStrv) texts = ember_saved_list_contents(self->what->profile, self->what->saved, notes);

  for (int i = 0; texts[i]; i++) {
    gboolean is_heading = i % 2 == 0;
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", texts[i], "xalign", 0.0, "yalign", 0.0, "wrap",
                     !is_heading, "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", !is_heading, NULL);

    if (is_heading)
      gtk_widget_add_css_class(label, "heading");
    gtk_grid_attach(self->contents, label, i % 2, i / 2, 1, 1);
  }
}

GtkWindow *
ember_save_dialog_new(GtkWidget *view, EmberDocument *document, const EmberViewState *state,
                      const char *panel)
{
  GtkWidget *parent = GTK_WIDGET(gtk_widget_get_root(view));
  EmberSaveDialog *self = g_object_new(EMBER_TYPE_SAVE_DIALOG, "transient-for", parent, NULL);

  gtk_window_set_default_size(GTK_WINDOW(self), 600,
                              CLAMP(gtk_widget_get_height(parent) - 40, 380, 580));
  self->view = g_object_ref(view);
  gather(self->what, document, state, panel);
  list_contents(self, state->notes);
  gtk_widget_grab_focus(self->save);

  /* Saving a file again must not lose its text unasked. */
  const EmberSaved *earlier = ember_profile_get_saved(self->what->profile);
  if (earlier && earlier->sources->len > 0)
    gtk_switch_set_active(self->source, TRUE);
  else
    on_source_switched(self);
  return GTK_WINDOW(self);
}
