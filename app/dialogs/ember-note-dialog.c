/* Writing and deleting a note on a frame. */
#include "app/dialogs/ember-dialogs.h"
#include "widgets/common/ember-wording.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *tab;
  EmberAnalysis *analysis;
  GStrv old_path; /* NULL for a new note */
  GStrv frame_path;
  GtkTextView *text;
  GtkCheckButton *everywhere;
} NoteDialog;

static void
free_state(gpointer data)
{
  NoteDialog *self = data;

  g_clear_weak_pointer(&self->tab);
  g_object_unref(self->analysis);
  g_strfreev(self->old_path);
  g_strfreev(self->frame_path);
  g_free(self);
}

static void
restore(AdwToast *toast, EmberAnalysis *analysis)
{
  ember_analysis_add_notes(analysis, g_object_get_data(G_OBJECT(toast), "ember-notes"));
}

void
ember_delete_note(GtkWidget *widget, EmberAnalysis *analysis, const EmberNote *note)
{
  const char *const *path = (const char *const *)note->path;
  g_autoptr(GPtrArray) notes = ember_notes_copy(ember_analysis_get_notes(analysis));
  GPtrArray *deleted = ember_notes_new();
  AdwToast *toast = adw_toast_new(_("Note deleted"));

  ember_notes_set(deleted, path, note->text);
  ember_notes_set(notes, path, NULL);
  ember_analysis_set_notes(analysis, notes);

  g_object_set_data_full(G_OBJECT(toast), "ember-notes", deleted,
                         (GDestroyNotify)g_ptr_array_unref);
  adw_toast_set_button_label(toast, _("_Undo"));
  adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
  g_signal_connect_object(toast, "button-clicked", G_CALLBACK(restore), analysis, 0);
  adw_toast_overlay_add_toast(
      ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY)), toast);
}

static void
on_delete(NoteDialog *self)
{
  const EmberNote *note = self->old_path
                              ? ember_notes_find(ember_analysis_get_notes(self->analysis),
                                                 (const char *const *)self->old_path)
                              : NULL;

  if (note && self->tab)
    ember_delete_note(self->tab, self->analysis, note);
}

static void
on_save(NoteDialog *self)
{
  g_autoptr(GPtrArray) notes = ember_notes_copy(ember_analysis_get_notes(self->analysis));
  g_autoptr(GPtrArray) written = ember_notes_new();
  const char *const *old_path = (const char *const *)self->old_path;
  const char *const *path = (const char *const *)self->frame_path;
  g_autofree char *text = NULL;

  g_object_get(gtk_text_view_get_buffer(self->text), "text", &text, NULL);
  if (gtk_check_button_get_active(self->everywhere))
    path += g_strv_length(self->frame_path) - 1;
  else if (old_path && old_path[1])
    path = old_path;
  ember_notes_set(written, path, text);
  if (written->len == 0) {
    on_delete(self);
    return;
  }

  if (old_path)
    ember_notes_set(notes, old_path, g_strv_equal(old_path, path) ? text : NULL);
  ember_notes_merge(notes, written);
  ember_analysis_set_notes(self->analysis, notes);
}

static gboolean
on_enter(GtkWidget *text, GVariant *arguments, gpointer dialog)
{
  adw_message_dialog_response(dialog, "save");
  gtk_window_close(dialog);
  return TRUE;
}

static void
save_on_enter(NoteDialog *self, AdwMessageDialog *dialog)
{
  GtkEventController *keys = gtk_shortcut_controller_new();

  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("<Control>Return|<Control>KP_Enter"),
                       gtk_callback_action_new(on_enter, dialog, NULL)));
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller(GTK_WIDGET(self->text), keys);
}

void
ember_show_note_dialog(GtkWidget *widget, EmberAnalysis *analysis, const EmberNote *note,
                       const char *const *path, gboolean on_function)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-note-dialog.ui");
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(gtk_builder_get_object(builder, "dialog"));
  g_autofree char *name = ember_note_dup_name(&(EmberNote){(GStrv)path});
  g_autofree char *bounded = ember_wording_bound(name);
  NoteDialog *self = g_new(NoteDialog, 1);

  *self = (NoteDialog){
      .analysis = g_object_ref(analysis),
      .old_path = note ? g_strdupv(note->path) : NULL,
      .frame_path = g_strdupv((GStrv)path),
      .text = GTK_TEXT_VIEW(gtk_builder_get_object(builder, "text")),
      .everywhere = GTK_CHECK_BUTTON(gtk_builder_get_object(builder, "everywhere")),
  };
  g_set_weak_pointer(&self->tab, widget);
  g_object_set_data_full(G_OBJECT(dialog), "ember-state", self, free_state);
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->text), note ? note->text : "", -1);
  gtk_check_button_set_active(self->everywhere, note ? !note->path[1] : on_function || !path[1]);
  gtk_widget_set_sensitive(GTK_WIDGET(self->everywhere), path[1] || (note && note->path[1]));

  adw_message_dialog_set_heading(dialog, note ? _("Edit Note") : _("Add Note"));
  adw_message_dialog_set_body(dialog, bounded);
  adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
  if (note) {
    adw_message_dialog_add_response(dialog, "delete", _("_Delete"));
    adw_message_dialog_set_response_appearance(dialog, "delete", ADW_RESPONSE_DESTRUCTIVE);
  }
  adw_message_dialog_add_response(dialog, "save", _("_Save"));
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  g_signal_connect_swapped(dialog, "response::save", G_CALLBACK(on_save), self);
  g_signal_connect_swapped(dialog, "response::delete", G_CALLBACK(on_delete), self);
  save_on_enter(self, dialog);

  gtk_window_set_transient_for(GTK_WINDOW(dialog), GTK_WINDOW(gtk_widget_get_root(widget)));
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(GTK_WIDGET(self->text));
}
