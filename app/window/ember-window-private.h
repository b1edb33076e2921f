#pragma once

#include "app/window/ember-window.h"

struct _EmberWindow {
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *open;
  GtkWidget *search_button;
  GtkWidget *export_button;
  GtkWidget *panel_button;
  GtkMenuButton *menu_button;
  GMenuModel *open_menu;
  GMenuModel *main_menu;
  GMenu *recent_section;
  GMenu *tabs_section;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  AdwTabView *tabs;
  GtkWidget *tab_bar;
  GtkWidget *welcome; /* made when first needed */
  GSignalGroup *document_signals;
};

EmberDocument *ember_window_get_nth_document(EmberWindow *self, int position);

/* The "win.*" actions and every keyboard shortcut. */
void ember_window_add_actions(EmberWindow *self);
void ember_window_add_remote_actions(EmberWindow *self);
void ember_window_add_record_actions(EmberWindow *self);

/* The header bar's two menus. */
void ember_window_add_menus(EmberWindow *self);
/* Lists the other tabs as baselines in the main menu. */
void ember_window_update_compare_menu(EmberWindow *self);

/* Profiles that arrive by drag and drop or through the clipboard. */
void ember_window_accept_drops(EmberWindow *self);
void ember_window_paste(EmberWindow *self);

/* Keeps the list of the tabs that are open, and asks before notes are lost. */
void ember_window_watch_closing(EmberWindow *self);
void ember_window_reopen_tabs(EmberWindow *self);
