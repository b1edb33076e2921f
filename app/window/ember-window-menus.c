/* The header bar's menus. They are slow to build, so each waits until it is first opened. */
#include "app/dialogs/ember-dialogs.h"
#include "app/settings/ember-recent.h"
#include "app/window/ember-window-private.h"

#include <glib/gi18n.h>

#define MOST_RECENT 8
#define MOST_BASELINE_TABS 8

void
ember_window_update_compare_menu(EmberWindow *self)
{
  EmberDocumentView *view = ember_window_get_view(self);
  GAction *compare = g_action_map_lookup_action(G_ACTION_MAP(self), "compare");

  g_simple_action_set_enabled(G_SIMPLE_ACTION(compare), view != NULL);
  g_menu_remove_all(self->tabs_section);
  for (int i = 0; view && i < MIN(adw_tab_view_get_n_pages(self->tabs), MOST_BASELINE_TABS + 1);
       i++) {
    EmberDocument *other = ember_window_get_nth_document(self, i);
    g_autofree char *label =
        /* Translators: %s is the name of another tab. */
        g_strdup_printf(_("Compare with “%s”"), ember_document_get_source(other)->name);

    if (other != ember_document_view_get_document(view))
      ember_menu_append_text(self->tabs_section, label, "win.compare-with-tab",
                             g_variant_new_int32(i));
  }
}

static void
update_recent_menu(EmberWindow *self)
{
  g_autoptr(GPtrArray) files = ember_recent_list(MOST_RECENT);

  g_menu_remove_all(self->recent_section);
  for (guint i = 0; i < files->len; i++) {
    g_autofree char *name = ember_file_dup_public_name(files->pdata[i]);

    ember_menu_append_text(self->recent_section, name, "win.open-uri",
                           g_variant_new_take_string(g_file_get_uri(files->pdata[i])));
  }
}

static void
prepare_open_menu(GtkMenuButton *arrow, gpointer data)
{
  EmberWindow *self = data;

  update_recent_menu(self);
  if (!gtk_menu_button_get_menu_model(arrow))
    gtk_menu_button_set_menu_model(arrow, self->open_menu);
}

static void
prepare_main_menu(GtkMenuButton *button, gpointer data)
{
  if (!gtk_menu_button_get_menu_model(button))
    gtk_menu_button_set_menu_model(button, EMBER_WINDOW(data)->main_menu);
}

void
ember_window_add_menus(EmberWindow *self)
{
  GtkMenuButton *arrow = GTK_MENU_BUTTON(gtk_widget_get_last_child(self->open));

  /* A split button gives its arrow a tooltip, but no name. */
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(arrow), GTK_ACCESSIBLE_PROPERTY_LABEL,
      adw_split_button_get_dropdown_tooltip(ADW_SPLIT_BUTTON(self->open)), -1);
  gtk_menu_button_set_create_popup_func(arrow, prepare_open_menu, self, NULL);
  gtk_menu_button_set_create_popup_func(self->menu_button, prepare_main_menu, self, NULL);
  ember_window_update_compare_menu(self);
}
