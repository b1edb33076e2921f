#include "app/settings/ember-recent.h"

#include <gtk/gtk.h>

#define APPLICATION "Emberscope"

void
ember_recent_add(GFile *file)
{
  g_autofree char *uri = g_file_get_uri(file);
  g_autofree char *name = g_file_get_basename(file);
  g_autofree char *type = g_content_type_guess(name, NULL, 0, NULL);
  GtkRecentData data = {.mime_type = type, .app_name = APPLICATION, .app_exec = "emberscope %u"};

  /* Neither the sample nor a pipe of the shell's can be opened from the list. */
  if (g_file_has_uri_scheme(file, "resource") || g_str_has_prefix(uri, "file:///dev/") ||
      g_str_has_prefix(uri, "file:///proc/"))
    return;
  /* GTK warns, and keeps nothing, if the list's folder does not exist yet. */
  if (g_mkdir_with_parents(g_get_user_data_dir(), 0700) == 0)
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int
compare_latest(gconstpointer a, gconstpointer b)
{
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

GPtrArray *
ember_recent_list(guint most)
{
  GList *items =
      g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_latest);
  GPtrArray *files = g_ptr_array_new_with_free_func(g_object_unref);

  for (GList *item = items; item && files->len < most; item = item->next)
    if (gtk_recent_info_has_application(item->data, APPLICATION) &&
        (!gtk_recent_info_is_local(item->data) || gtk_recent_info_exists(item->data)))
      g_ptr_array_add(files, g_file_new_for_uri(gtk_recent_info_get_uri(item->data)));
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  return files;
}
