/* Profiles that are dropped on the window or pasted into it. */
#include "app/dialogs/ember-dialogs.h"
#include "app/remote/ember-remote-file.h"
#include "app/remote/ember-url.h"
#include "app/window/ember-window-private.h"

#include <glib/gi18n.h>

/* A path or location that was copied as text, or NULL if the text is a profile itself. */
static GFile *
parse_location(const char *text)
{
  g_autofree char *line = strlen(text) < PATH_MAX ? g_strstrip(g_strdup(text)) : NULL;

  if (!line || strchr(line, '\n'))
    return NULL;
  /* With a space, it is a folded stack that starts in a script's address. */
  if (g_str_has_prefix(line, "file://") || (ember_url_is_remote(line) && !strchr(line, ' ')))
    return ember_file_new_for_uri(line);
  return line[0] == '/' && g_file_test(line, G_FILE_TEST_EXISTS) ? g_file_new_for_path(line) : NULL;
}

static gboolean
open_value(EmberWindow *self, const GValue *value)
{
  const char *text;

  if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST)) {
    for (GSList *item = g_value_get_boxed(value); item; item = item->next)
      ember_window_open(self, ember_source_new_for_files((GFile **)&item->data, 1, NULL));
    return TRUE;
  }

  text = g_value_get_string(value);
  if (!text || !*text)
    return FALSE;
  g_autoptr(GFile) file = parse_location(text);
  ember_window_open(self, file ? ember_source_new_for_files(&file, 1, NULL)
                               : ember_source_new_for_text(text));
  return TRUE;
}

void
ember_window_accept_drops(EmberWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);

  gtk_drop_target_set_gtypes(target, (GType[]){GDK_TYPE_FILE_LIST, G_TYPE_STRING}, 2);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(open_value), self);
  gtk_widget_add_controller(GTK_WIDGET(self->toasts), GTK_EVENT_CONTROLLER(target));
}

static void
on_pasted(GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr(EmberWindow) self = data;
  const GValue *value = gdk_clipboard_read_value_finish(GDK_CLIPBOARD(clipboard), result, NULL);

  if (gtk_widget_get_visible(GTK_WIDGET(self)) && (!value || !open_value(self, value)))
    ember_show_toast(GTK_WIDGET(self->tabs), _("The clipboard holds no file and no text"));
}

void
ember_window_paste(EmberWindow *self)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(self));
  gboolean has_files =
      gdk_content_formats_contain_gtype(gdk_clipboard_get_formats(clipboard), GDK_TYPE_FILE_LIST);

  gdk_clipboard_read_value_async(clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                 G_PRIORITY_DEFAULT, NULL, on_pasted, g_object_ref(self));
}
