#include "app/dialogs/ember-record-dialog.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/dialogs/ember-process-list.h"
#include "app/settings/ember-settings.h"
#include "widgets/common/ember-file-chooser.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(EmberRecordDialog, ember_record_dialog, EMBER, RECORD_DIALOG, AdwWindow)

struct _EmberRecordDialog {
  AdwWindow parent_instance;

  GtkStack *pages;
  GtkEditable *command;
  GtkEditable *folder;
  EmberProcessList *processes;
  AdwComboRow *recorder;
  GtkStringList *recorders; /* Automatic, and then `ember_recorders` */
  GtkAdjustment *duration;
  GtkLabel *problem;
  GtkWidget *perf_button;
  GtkWidget *record_button;

  EmberRecordingChosen chosen;
  EmberRecordingPlan plan; /* without a subject if there is nothing that can be recorded */
};

G_DEFINE_FINAL_TYPE(EmberRecordDialog, ember_record_dialog, ADW_TYPE_WINDOW)

static gboolean
shows_processes(EmberRecordDialog *self)
{
  return gtk_stack_get_visible_child(self->pages) == GTK_WIDGET(self->processes);
}

/* NULL with no error if nothing has been chosen yet. */
static EmberSubject *
dup_subject(EmberRecordDialog *self, GError **error)
{
  EmberSubject *process = ember_process_list_get_selected(self->processes);
  const char *line = gtk_editable_get_text(self->command);
  const char *typed = gtk_editable_get_text(self->folder);
  gboolean starts_at_home = g_str_equal(typed, "~") || g_str_has_prefix(typed, "~/");
  g_autofree char *folder = g_canonicalize_filename(
      starts_at_home ? typed + 1 + (typed[1] != '\0') : typed, g_get_home_dir());

  if (shows_processes(self))
    return process && ember_subject_check(process, error) ? ember_subject_ref(process) : NULL;
  return line[strspn(line, " ")] ? ember_subject_new_for_line(line, folder, error) : NULL;
}

static char *
describe_choice(const EmberSubject *subject)
{
  const char *recorder = _(ember_recorder_choose(subject)->title);
  static const char *const runtimes[] = {NULL, "Java", "Python", "Node"};

  if (subject->runtime == EMBER_RUNTIME_NODE && !subject->command)
    return g_strdup(_("perf, which names JavaScript only if Node runs with --perf-basic-prof"));
  if (!subject->runtime)
    return g_strdup_printf(_("%s, for native code"), recorder);
  /* Translators: a recorder such as py-spy, then a language. */
  return g_strdup_printf(_("%s, as this runs on %s"), recorder, runtimes[subject->runtime]);
}

static void
update(EmberRecordDialog *self)
{
  if (!self->chosen)
    return;

  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSubject) subject = dup_subject(self, &error);
  guint position = adw_combo_row_get_selected(self->recorder);
  g_autofree char *choice = subject && position == 0 ? describe_choice(subject) : NULL;

  g_clear_pointer(&self->plan.subject, ember_subject_unref);
  if (subject)
    self->plan.recorder = position ? ember_recorders[position - 1] : ember_recorder_choose(subject);
  if (subject && self->plan.recorder->check(subject, &error))
    self->plan.subject = ember_subject_ref(subject);

  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->recorder), choice ? choice : "");
  gtk_label_set_text(self->problem, error ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->problem), error != NULL);
  gtk_widget_set_visible(self->perf_button,
                         subject && error && ember_recorder_perf.check(subject, NULL));
  gtk_widget_set_sensitive(self->record_button, self->plan.subject != NULL);
}

static void
on_page_changed(EmberRecordDialog *self)
{
  update(self);
  if (self->chosen)
    gtk_widget_grab_focus(shows_processes(self) ? GTK_WIDGET(self->processes)
                                                : GTK_WIDGET(self->command));
}

static void
use_perf(EmberRecordDialog *self)
{
  for (guint i = 0; ember_recorders[i]; i++)
    if (ember_recorders[i] == &ember_recorder_perf)
      adw_combo_row_set_selected(self->recorder, i + 1);
}

static void
on_folder_chosen(GtkWidget *dialog, GFile *const *folders, guint n_folders)
{
  g_autofree char *location = ember_file_dup_location(folders[0]);

  gtk_editable_set_text(EMBER_RECORD_DIALOG(dialog)->folder, location);
}

static void
choose_folder(EmberRecordDialog *self)
{
  ember_choose_folder(GTK_WIDGET(self), _("Choose the Folder to Run In"), on_folder_chosen);
}

static void
start(EmberRecordDialog *self)
{
  update(self);
  if (!self->plan.subject)
    return;
  if (self->plan.subject->command) {
    g_settings_set_string(ember_settings_get(), "record-command",
                          gtk_editable_get_text(self->command));
    g_settings_set_string(ember_settings_get(), "record-folder",
                          gtk_editable_get_text(self->folder));
  }
  self->plan.duration = gtk_adjustment_get_value(self->duration);
  self->chosen(gtk_window_get_transient_for(GTK_WINDOW(self)), &self->plan);
  gtk_window_close(GTK_WINDOW(self));
}

static void
ember_record_dialog_dispose(GObject *object)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(object);

  self->chosen = NULL;
  g_clear_pointer(&self->plan.subject, ember_subject_unref);
  G_OBJECT_CLASS(ember_record_dialog_parent_class)->dispose(object);
}

static void
ember_record_dialog_class_init(EmberRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_record_dialog_dispose;
  g_type_ensure(EMBER_TYPE_PROCESS_LIST);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-record-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, pages);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, command);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, folder);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, processes);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, recorder);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, recorders);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, duration);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, problem);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, perf_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, record_button);
  gtk_widget_class_bind_template_callback(widget_class, update);
  gtk_widget_class_bind_template_callback(widget_class, on_page_changed);
  gtk_widget_class_bind_template_callback(widget_class, use_perf);
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
  gtk_widget_class_bind_template_callback(widget_class, start);
}

static void
ember_record_dialog_init(EmberRecordDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  for (const EmberRecorder *const *recorder = ember_recorders; *recorder; recorder++)
    gtk_string_list_append(self->recorders, _((*recorder)->title));
  /* The mouse can copy a remedy, and Tab passes it by. */
  gtk_widget_set_focusable(GTK_WIDGET(self->problem), FALSE);
}

void
ember_show_record_dialog(GtkWindow *parent, EmberRecordingChosen chosen)
{
  EmberRecordDialog *self =
      g_object_new(ember_record_dialog_get_type(), "transient-for", parent, NULL);
  g_autofree char *command = g_settings_get_string(ember_settings_get(), "record-command");
  g_autofree char *folder = g_settings_get_string(ember_settings_get(), "record-folder");
  g_autoptr(GFile) current = g_file_new_for_path(".");
  g_autofree char *location = ember_file_dup_location(current);

  gtk_editable_set_text(self->command, command);
  gtk_editable_set_text(self->folder, *folder ? folder : location);
  self->chosen = chosen;
  gtk_window_present(GTK_WINDOW(self));
  on_page_changed(self);
}
