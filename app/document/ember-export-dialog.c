#include "app/document/ember-export-dialog.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/document/ember-export-job.h"
#include "widgets/common/ember-file-chooser.h"

#include <glib/gi18n.h>

#define PREVIEW_DELAY_MS 60
#define SCOPE_WHOLE 1

struct _EmberExportDialog {
  AdwWindow parent_instance;

  GtkWidget *export;
  GtkSpinner *spinner;
  GtkPicture *preview;
  GtkLabel *summary;
  GtkWidget *copy_image;
  AdwComboRow *format;
  AdwComboRow *scope;
  GtkWidget *picture_rows;
  GtkEditable *title;
  GtkSpinButton *width;
  GtkSpinButton *height;
  GtkWidget *scale_row;
  GtkSpinButton *scale;
  GtkSwitch *dark;

  GtkWidget *view;
  EmberDocument *document;
  EmberViewState state;
  EmberJobRunner runner; /* of the preview or the export */
  guint preview_source;
};

G_DEFINE_FINAL_TYPE(EmberExportDialog, ember_export_dialog, ADW_TYPE_WINDOW)

static const EmberExportFormatInfo *
get_format(EmberExportDialog *self)
{
  return ember_export_format_get_info(adw_combo_row_get_selected(self->format));
}

static EmberExportJob *
make_job(EmberExportDialog *self)
{
  EmberExportJob *job = ember_export_job_new(
      self->document, &self->state, adw_combo_row_get_selected(self->scope) == SCOPE_WHOLE);
  EmberExportOptions *options = job->options;
  const char *title = gtk_editable_get_text(self->title);

  options->format = adw_combo_row_get_selected(self->format);
  if (!get_format(self)->is_picture) {
    options->state.view = EMBER_VIEW_GRAPH;
    return job;
  }
  options->title = *title ? g_strdup(title) : NULL;
  options->width = gtk_spin_button_get_value_as_int(self->width);
  options->height = gtk_spin_button_get_value_as_int(self->height);
  options->state.style.dark = gtk_switch_get_active(self->dark);
  if (options->format == EMBER_EXPORT_PNG)
    options->scale = gtk_spin_button_get_value(self->scale);
  return job;
}

static void
stop_job(EmberExportDialog *self)
{
  g_clear_handle_id(&self->preview_source, g_source_remove);
  ember_job_runner_clear(&self->runner);
}

static void
start_job(EmberExportDialog *self, EmberExportJob *job, const EmberJobType *type)
{
  stop_job(self);
  gtk_spinner_start(self->spinner);
  ember_job_runner_run(&self->runner, type, job, self);
}

static void
show_outcome(EmberExportDialog *self, const char *text, gboolean is_error)
{
  gtk_spinner_stop(self->spinner);
  gtk_label_set_text(self->summary, text);
  (is_error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->summary),
                                                                      "error");
}

static void
on_previewed(gpointer owner, gpointer data)
{
  EmberExportDialog *self = owner;
  const EmberExportJob *job = data;
  g_autofree char *size = NULL;

  gtk_picture_set_paintable(self->preview, GDK_PAINTABLE(job->texture));
  gtk_widget_set_sensitive(self->export, !job->error);
  if (job->error) {
    show_outcome(self, job->error->message, TRUE);
    return;
  }
  /* Translators: a picture's width and height. */
  size = g_strdup_printf(_("%u × %u pixels"), job->width, job->height);
  show_outcome(self,
               get_format(self)->is_picture ? size : _("These stacks, as data for other tools"),
               FALSE);
}

static void
start_preview(gpointer data)
{
  static const EmberJobType type = EMBER_EXPORT_JOB_TYPE(on_previewed);
  EmberExportDialog *self = data;
  EmberExportJob *job = make_job(self);

  self->preview_source = 0;
  job->is_preview = TRUE;
  start_job(self, job, &type);
}

static void
on_changed(EmberExportDialog *self)
{
  if (!self->view)
    return;
  gtk_widget_set_visible(self->picture_rows, get_format(self)->is_picture);
  gtk_widget_set_sensitive(self->copy_image, get_format(self)->is_picture);
  gtk_widget_set_visible(self->scale_row,
                         adw_combo_row_get_selected(self->format) == EMBER_EXPORT_PNG);
  stop_job(self);
  self->preview_source = g_timeout_add_once(PREVIEW_DELAY_MS, start_preview, self);
}

static void
set_writing(EmberExportDialog *self, gboolean is_writing)
{
  gtk_widget_set_sensitive(gtk_widget_get_ancestor(self->picture_rows, ADW_TYPE_TOAST_OVERLAY),
                           !is_writing);
  gtk_widget_set_sensitive(self->export, !is_writing);
}

static void
on_written(gpointer owner, gpointer data)
{
  EmberExportDialog *self = owner;
  const EmberExportJob *job = data;
  g_autofree char *name = NULL;
  g_autofree char *message = NULL;

  if (job->error) {
    set_writing(self, FALSE);
    show_outcome(self, job->error->message, TRUE);
    return;
  }
  name = ember_file_dup_public_name(job->target);
  message = g_strdup_printf(_("Exported “%s”"), name);
  ember_show_toast(self->view, job->remark ? job->remark : message);
  gtk_window_destroy(GTK_WINDOW(self));
}

static void
on_target_chosen(GtkWidget *window, GFile *const *files, guint n_files)
{
  static const EmberJobType type = EMBER_EXPORT_JOB_TYPE(on_written);
  EmberExportDialog *self = EMBER_EXPORT_DIALOG(window);
  g_autofree char *name = g_file_get_basename(files[0]);
  EmberExportFormat format;
  EmberExportJob *job;

  if (ember_saved_has_ending(name)) {
    show_outcome(self, _("To write a .ember file, choose Save in the main menu."), TRUE);
    return;
  }
  /* A typed ending says more than a list left as it was. */
  if (ember_export_format_for_name(name, &format))
    adw_combo_row_set_selected(self->format, format);
  job = make_job(self);
  job->target = g_object_ref(files[0]);
  set_writing(self, TRUE);
  start_job(self, job, &type);
}

static void
on_export(EmberExportDialog *self)
{
  const EmberSource *source = ember_document_get_source(self->document);
  GFile *file = source->files->len == 1 ? source->files->pdata[0] : NULL;
  g_autoptr(GFile) folder = file && g_file_is_native(file) ? g_file_get_parent(file) : NULL;
  const char *ending = get_format(self)->endings[0];
  g_autofree char *stem = ember_source_dup_stem(source);
  g_autofree char *name =
      g_strconcat(stem, g_str_has_suffix(source->name, ending) ? "-export" : "", ending, NULL);

  ember_choose_target(GTK_WIDGET(self), _("Export To"), folder, name, on_target_chosen);
}

static void
on_copy_image(EmberExportDialog *self)
{
  ember_export_job_copy_image(make_job(self), GTK_WIDGET(self->preview));
}

static void
on_copy_command(EmberExportDialog *self)
{
  g_autoptr(EmberExportJob) job = make_job(self);

  ember_export_job_copy_command(job, GTK_WIDGET(self->preview));
}

static void
ember_export_dialog_dispose(GObject *object)
{
  EmberExportDialog *self = EMBER_EXPORT_DIALOG(object);

  stop_job(self);
  g_clear_object(&self->view);
  g_clear_object(&self->document);
  ember_view_state_clear(&self->state);
  G_OBJECT_CLASS(ember_export_dialog_parent_class)->dispose(object);
}

static void
ember_export_dialog_class_init(EmberExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_export_dialog_dispose;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-export-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, export);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, preview);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, summary);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, copy_image);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, format);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, scope);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, picture_rows);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, title);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, width);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, height);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, scale_row);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, scale);
  gtk_widget_class_bind_template_child(widget_class, EmberExportDialog, dark);
  gtk_widget_class_bind_template_callback(widget_class, on_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_export);
  gtk_widget_class_bind_template_callback(widget_class, on_copy_image);
  gtk_widget_class_bind_template_callback(widget_class, on_copy_command);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ember_export_dialog_init(EmberExportDialog *self)
{
  g_autoptr(GtkStringList) formats = gtk_string_list_new(NULL);

  gtk_widget_init_template(GTK_WIDGET(self));
  for (EmberExportFormat format = 0; format < EMBER_N_EXPORT_FORMATS; format++)
    gtk_string_list_append(formats, _(ember_export_format_get_info(format)->name));
  adw_combo_row_set_model(self->format, G_LIST_MODEL(formats));
  gtk_switch_set_active(self->dark, adw_style_manager_get_dark(adw_style_manager_get_default()));
}

GtkWindow *
ember_export_dialog_new(GtkWidget *view, EmberDocument *document, const EmberViewState *state)
{
  GtkWidget *parent = GTK_WIDGET(gtk_widget_get_root(view));
  EmberExportDialog *self = g_object_new(EMBER_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
  const EmberProfile *profile = ember_analysis_get_profile(ember_document_get_analysis(document));

  gtk_window_set_default_size(GTK_WINDOW(self), CLAMP(gtk_widget_get_width(parent) - 40, 620, 1000),
                              CLAMP(gtk_widget_get_height(parent) - 40, 380, 560));
  gtk_editable_set_text(self->title, *profile->title ? profile->title
                                                     : ember_document_get_source(document)->name);
  self->view = g_object_ref(view);
  self->document = g_object_ref(document);
  ember_view_state_copy(&self->state, state);
  on_changed(self);
  gtk_widget_grab_focus(self->export);
  return GTK_WINDOW(self);
}
