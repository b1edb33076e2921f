#include "app/settings/ember-recent.h"

#include "app/remote/ember-remote-file.h"
#include "app/remote/ember-url.h"

#include <gtk/gtk.h>

#define APPLICATION "Emberscope"

gboolean
ember_recent_is_enabled(void)
{
  gboolean is_enabled;
  int days;

  g_object_get(gtk_settings_get_default(), "gtk-recent-files-enabled", &is_enabled,
               "gtk-recent-files-max-age", &days, NULL);
  return is_enabled && days != 0;
}

gboolean
ember_recent_can_hold(GFile *file)
{
  g_autofree char *uri = g_file_get_uri(file);

  /* Without the secret that was in it, an address would not open. */
  if (EMBER_IS_REMOTE_FILE(file))
    return !ember_url_is_redacted(uri);
  if (g_str_has_prefix(uri, "file:///dev/"))
    return g_str_has_prefix(uri, "file:///dev/shm/");
  return !g_file_has_uri_scheme(file, "resource") && !g_str_has_prefix(uri, "file:///proc/");
}

void
ember_recent_add(GFile *file)
{
  g_autofree char *uri = g_file_get_uri(file);
  g_autofree char *name = g_file_get_basename(file);
  g_autofree char *type = g_content_type_guess(name, NULL, 0, NULL);
  GtkRecentData data = {.mime_type = type, .app_name = APPLICATION, .app_exec = "emberscope %u"};

  if (!ember_recent_can_hold(file))
    return;
  /* GTK warns, and keeps nothing, if the list's folder does not exist yet. */
  if (g_mkdir_with_parents(g_get_user_data_dir(), 0700) == 0)
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

gboolean
ember_recent_has(GFile *file)
{
  g_autofree char *uri = g_file_get_uri(file);
  g_autoptr(GtkRecentInfo) info =
      ember_recent_is_enabled()
          ? gtk_recent_manager_lookup_item(gtk_recent_manager_get_default(), uri, NULL)
          : NULL;

  return info && gtk_recent_info_has_application(info, APPLICATION);
}

void
ember_recent_clear(void)
{
  g_autoptr(GPtrArray) files = ember_recent_list_all();

  for (guint i = 0; i < files->len; i++) {
    g_autofree char *uri = g_file_get_uri(files->pdata[i]);

    gtk_recent_manager_remove_item(gtk_recent_manager_get_default(), uri, NULL);
  }
}

static int
compare_latest(gconstpointer a, gconstpointer b)
{
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static GPtrArray *
list(guint most, gboolean must_exist)
{
  GList *items =
      g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_latest);
  GPtrArray *files = g_ptr_array_new_with_free_func(g_object_unref);

  for (GList *item = items; item && files->len < most; item = item->next)
    if (gtk_recent_info_has_application(item->data, APPLICATION) &&
        (!must_exist || !gtk_recent_info_is_local(item->data) ||
         gtk_recent_info_exists(item->data)))
      g_ptr_array_add(files, ember_file_new_for_uri(gtk_recent_info_get_uri(item->data)));
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  return files;
}

GPtrArray *
ember_recent_list(guint most)
{
  return list(ember_recent_is_enabled() ? most : 0, TRUE);
}

GPtrArray *
ember_recent_list_all(void)
{
  return list(ember_recent_is_enabled() ? G_MAXUINT : 0, FALSE);
}
