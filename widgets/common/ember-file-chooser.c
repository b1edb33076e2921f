#include "widgets/common/ember-file-chooser.h"

#include <glib/gi18n.h>

/* Nothing else holds a native dialog, so the asker does until it is answered. */
#define DIALOG_KEY "ember-file-chooser"
#define ASKER_KEY "ember-asker"

static void
on_response(GtkNativeDialog *dialog, int response, gpointer chosen)
{
  GtkWidget *asker = g_object_get_data(G_OBJECT(dialog), ASKER_KEY);
  g_autoptr(GListModel) list = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);

  if (!gtk_native_dialog_get_transient_for(dialog))
    return;
  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items(list); i++)
    g_ptr_array_add(files, g_list_model_get_item(list, i));
  g_object_set_data(G_OBJECT(asker), DIALOG_KEY, NULL);
  if (files->len > 0 && gtk_widget_get_root(asker))
    ((EmberFilesChosen)chosen)(asker, (GFile **)files->pdata, files->len);
}

static void
run(GtkFileChooserNative *dialog, GtkWidget *asker, EmberFilesChosen chosen)
{
  g_object_set_data_full(G_OBJECT(asker), DIALOG_KEY, dialog, g_object_unref);
  g_object_set_data(G_OBJECT(dialog), ASKER_KEY, asker);
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), chosen);
  gtk_native_dialog_set_transient_for(GTK_NATIVE_DIALOG(dialog),
                                      GTK_WINDOW(gtk_widget_get_root(asker)));
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void
ember_choose_profiles(GtkWidget *asker, const char *title, EmberFilesChosen chosen)
{
  /* No filter: profiles go by any name, and are recognised by content. */
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new(title, NULL, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog), TRUE);
  run(dialog, asker, chosen);
}

void
ember_choose_folder(GtkWidget *asker, const char *title, EmberFilesChosen chosen)
{
  run(gtk_file_chooser_native_new(title, NULL, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Choose"),
                                  NULL),
      asker, chosen);
}

void
ember_choose_target(GtkWidget *asker, const char *title, GFile *folder, const char *name,
                    EmberFilesChosen chosen)
{
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new(title, NULL, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  if (folder)
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder, NULL);
  gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), name);
  run(dialog, asker, chosen);
}
