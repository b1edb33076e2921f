/* Asking for the address of a profile. */
#include "app/dialogs/remote/ember-remote-dialogs.h"
#include "app/dialogs/remote/ember-token-rows.h"
#include "app/remote/ember-remote-file.h"
#include "app/remote/ember-url.h"

#include <glib/gi18n.h>

typedef struct {
  AdwMessageDialog *dialog;
  GtkEditable *location;
  EmberTokenRows *token;
  GtkWindow *parent; /* the dialog ends with it */
  EmberLocationChosen chosen;
} LocationDialog;

static char *
dup_location(LocationDialog *self)
{
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->location)));

  return !*text || *text == '/' || *text == '~' ? g_steal_pointer(&text) : ember_url_complete(text);
}

static void
validate(LocationDialog *self)
{
  g_autofree char *location = dup_location(self);

  ember_token_rows_set_address(self->token, location);
  adw_message_dialog_set_response_enabled(self->dialog, "open", *location != '\0');
  if (adw_message_dialog_has_response(self->dialog, "compare"))
    adw_message_dialog_set_response_enabled(self->dialog, "compare", *location != '\0');
}

static void
respond(LocationDialog *self, const char *response)
{
  g_autofree char *location = dup_location(self);
  gboolean compares = g_str_equal(response, "compare");

  if (g_str_equal(response, "cancel"))
    return;
  g_autoptr(GFile) file =
      ember_url_is_remote(location) ? ember_remote_file_new(location) : g_file_parse_name(location);
  ember_token_rows_apply(self->token, self->parent);
  self->chosen(self->parent, compares ? NULL : file, compares ? file : NULL);
}

void
ember_show_location_dialog(GtkWindow *parent, gboolean can_compare, EmberLocationChosen chosen)
{
  LocationDialog *self = g_new(LocationDialog, 1);

  g_type_ensure(EMBER_TYPE_TOKEN_ROWS);
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-location-dialog.ui");
  *self = (LocationDialog){
      .dialog = ADW_MESSAGE_DIALOG(gtk_builder_get_object(builder, "dialog")),
      .location = GTK_EDITABLE(gtk_builder_get_object(builder, "location")),
      .token = EMBER_TOKEN_ROWS(gtk_builder_get_object(builder, "token")),
      .parent = parent,
      .chosen = chosen,
  };
  g_object_set_data_full(G_OBJECT(self->dialog), "ember-state", self, g_free);
  adw_message_dialog_add_response(self->dialog, "cancel", _("_Cancel"));
  if (can_compare)
    adw_message_dialog_add_response(self->dialog, "compare", _("Use as _Baseline"));
  adw_message_dialog_add_response(self->dialog, "open", _("_Open"));
  adw_message_dialog_set_response_appearance(self->dialog, "open", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(self->dialog, "open");
  g_signal_connect_swapped(self->location, "changed", G_CALLBACK(validate), self);
  g_signal_connect_swapped(self->dialog, "response", G_CALLBACK(respond), self);
  validate(self);

  gtk_window_set_transient_for(GTK_WINDOW(self->dialog), parent);
  gtk_window_present(GTK_WINDOW(self->dialog));
  gtk_widget_grab_focus(GTK_WIDGET(self->location));
}
