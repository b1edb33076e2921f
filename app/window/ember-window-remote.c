/* The actions that open a profile from a server. */
#include "app/dialogs/remote/ember-remote-dialogs.h"
#include "app/remote/ember-server-query.h"
#include "app/settings/ember-recent.h"
#include "app/window/ember-window-private.h"

#define MOST_RECENT 200

static void
open_chosen(GtkWindow *window, GFile *profile, GFile *baseline)
{
  EmberWindow *self = EMBER_WINDOW(window);

  if (profile)
    ember_window_open(self, ember_source_new_for_files(&profile, 1, NULL));
  if (baseline && ember_window_get_view(self))
    ember_document_compare(ember_document_view_get_document(ember_window_get_view(self)),
                           ember_source_new_for_files(&baseline, 1, NULL));
}

static void
open_location(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_show_location_dialog(window, ember_window_get_view(window) != NULL, open_chosen);
}

static char *
dup_last_query(void)
{
  g_autoptr(GPtrArray) files = ember_recent_list(MOST_RECENT);

  for (guint i = 0; i < files->len; i++) {
    g_autofree char *url = g_file_get_uri(files->pdata[i]);
    g_autoptr(EmberServerQuery) query = ember_server_query_parse(url, NULL);

    if (query)
      return g_steal_pointer(&url);
  }
  return NULL;
}

static void
open_server(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *last = dup_last_query();

  ember_show_server_dialog(window, last, open_chosen);
}

void
ember_window_add_remote_actions(EmberWindow *self)
{
  static const GActionEntry entries[] = {
      {"open-location", open_location},
      {"open-server", open_server},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
