/* Asking for files to read or a file to write. */
#include "app/dialogs/ember-dialogs.h"

#include <glib/gi18n.h>

/* Nothing else holds a native dialog, so its parent does until it is answered. */
#define OWNER_KEY "ember-file-chooser"

static void
on_response(GtkNativeDialog *dialog, int response, gpointer chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for(dialog);
  g_autoptr(GListModel) list = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);

  if (!parent)
    return;
  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items(list); i++)
    g_ptr_array_add(files, g_list_model_get_item(list, i));
  g_object_set_data(G_OBJECT(parent), OWNER_KEY, NULL);
  if (files->len > 0)
    ((EmberFilesChosen)chosen)(parent, (GFile **)files->pdata, files->len);
}

static void
run(GtkFileChooserNative *dialog, GtkWindow *parent, EmberFilesChosen chosen)
{
  g_object_set_data_full(G_OBJECT(parent), OWNER_KEY, dialog, g_object_unref);
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), chosen);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void
ember_choose_profiles(GtkWindow *parent, const char *title, EmberFilesChosen chosen)
{
  /* No filter: profiles go by any name, and are recognised by content. */
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new(title, parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog), TRUE);
  run(dialog, parent, chosen);
}

void
ember_choose_folder(GtkWindow *parent, const char *title, EmberFilesChosen chosen)
{
  run(gtk_file_chooser_native_new(title, parent, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                  _("_Choose"), NULL),
      parent, chosen);
}

void
ember_choose_target(GtkWindow *parent, const char *title, GFile *folder, const char *name,
                    EmberFilesChosen chosen)
{
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new(title, parent, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  if (folder)
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder, NULL);
  gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), name);
  run(dialog, parent, chosen);
}
