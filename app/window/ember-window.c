#include "app/dialogs/ember-toolkit-labels.h"
#include "app/settings/ember-settings.h"
#include "app/window/ember-launch.h"
#include "app/window/ember-welcome.h"
#include "app/window/ember-window-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(EmberWindow, ember_window, ADW_TYPE_APPLICATION_WINDOW)

EmberDocumentView *
ember_window_get_view(EmberWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page(self->tabs);

  return page ? EMBER_DOCUMENT_VIEW(adw_tab_page_get_child(page)) : NULL;
}

EmberDocument *
ember_window_get_nth_document(EmberWindow *self, int position)
{
  AdwTabPage *page = adw_tab_view_get_nth_page(self->tabs, position);

  return ember_document_view_get_document(EMBER_DOCUMENT_VIEW(adw_tab_page_get_child(page)));
}

static void
update_title(EmberWindow *self)
{
  EmberDocumentView *view = ember_window_get_view(self);
  EmberDocument *document = view ? ember_document_view_get_document(view) : NULL;
  const char *name = document ? ember_document_get_source(document)->name : "Emberscope";
  g_autofree char *summary = document ? ember_document_dup_summary(document) : NULL;
  g_autofree char *title = g_strconcat(name, document ? " – Emberscope" : NULL, NULL);

  adw_window_title_set_title(self->title, name);
  adw_window_title_set_subtitle(self->title, summary ? summary : "");
  gtk_window_set_title(GTK_WINDOW(self), title);
}

static void
show_tabs_or_welcome(EmberWindow *self)
{
  gboolean has_tabs = adw_tab_view_get_n_pages(self->tabs) > 0;

  if (!has_tabs && !self->welcome) {
    self->welcome = ember_welcome_new();
    gtk_stack_add_child(self->pages, self->welcome);
  }
  gtk_stack_set_visible_child(self->pages, has_tabs ? GTK_WIDGET(self->tabs) : self->welcome);
  gtk_widget_set_visible(self->search_button, has_tabs);
  gtk_widget_set_visible(self->export_button, has_tabs);
  gtk_widget_set_visible(self->panel_button, has_tabs);
}

static void
on_page_changed(EmberWindow *self)
{
  EmberDocumentView *view = ember_window_get_view(self);

  /* Replacing a group in one step leaves buttons with the old group's state. */
  gtk_widget_insert_action_group(GTK_WIDGET(self), "document", NULL);
  if (view)
    gtk_widget_insert_action_group(GTK_WIDGET(self), "document",
                                   ember_document_view_get_actions(view));
  g_signal_group_set_target(self->document_signals,
                            view ? ember_document_view_get_document(view) : NULL);
  update_title(self);
  ember_window_update_compare_menu(self);
}

static void
on_pages_changed(EmberWindow *self)
{
  ember_label_icon_buttons(self->tab_bar, "window-close-symbolic", _("Close Tab"));
  show_tabs_or_welcome(self);
  ember_window_update_compare_menu(self);
}

static AdwTabView *
on_create_window(EmberWindow *self)
{
  EmberWindow *window = ember_window_new(gtk_window_get_application(GTK_WINDOW(self)));

  gtk_window_present(GTK_WINDOW(window));
  return window->tabs;
}

EmberDocument *
ember_window_open(EmberWindow *self, EmberSource *source)
{
  G_GNUC_UNUSED g_autoptr(EmberSource) taken = source;
  g_autoptr(EmberDocument) document = NULL;
  g_autofree char *tooltip = g_markup_escape_text(source->location, -1);
  AdwTabPage *page;

  for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
    EmberDocument *open = ember_window_get_nth_document(self, i);

    if (ember_source_equal(ember_document_get_source(open), source)) {
      adw_tab_view_set_selected_page(self->tabs, adw_tab_view_get_nth_page(self->tabs, i));
      ember_document_reload(open);
      return open;
    }
  }

  document = ember_launch_claim_document(source);
  page = adw_tab_view_append(self->tabs, ember_document_view_new(document));
  adw_tab_page_set_title(page, source->name);
  adw_tab_page_set_tooltip(page, tooltip);
  g_object_bind_property(document, "loading", page, "loading", G_BINDING_SYNC_CREATE);
  adw_tab_view_set_selected_page(self->tabs, page);
  return document;
}

void
ember_window_save_size(EmberWindow *self)
{
  GSettings *settings = ember_settings_get();
  int width, height;

  gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
  g_settings_set_int(settings, "window-width", CLAMP(width, 1, G_MAXINT16));
  g_settings_set_int(settings, "window-height", CLAMP(height, 1, G_MAXINT16));
  g_settings_set_boolean(settings, "window-maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
}

static gboolean
ember_window_close_request(GtkWindow *window)
{
  ember_window_save_size(EMBER_WINDOW(window));
  return GTK_WINDOW_CLASS(ember_window_parent_class)->close_request(window);
}

static void
ember_window_show(GtkWidget *widget)
{
  show_tabs_or_welcome(EMBER_WINDOW(widget));
  GTK_WIDGET_CLASS(ember_window_parent_class)->show(widget);
}

static void
ember_window_dispose(GObject *object)
{
  EmberWindow *self = EMBER_WINDOW(object);

  if (self->document_signals) {
    g_signal_handlers_disconnect_by_data(self->tabs, self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "document", NULL);
  }
  g_clear_object(&self->document_signals);
  G_OBJECT_CLASS(ember_window_parent_class)->dispose(object);
}

static void
ember_window_class_init(EmberWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_window_dispose;
  GTK_WINDOW_CLASS(klass)->close_request = ember_window_close_request;
  widget_class->show = ember_window_show;

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-window.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, title);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, open);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, search_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, export_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, panel_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, menu_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, open_menu);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, main_menu);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, recent_section);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, tabs_section);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, tabs);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, tab_bar);
  gtk_widget_class_bind_template_callback(widget_class, on_page_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_pages_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_create_window);
}

static void
ember_window_init(EmberWindow *self)
{
  GSettings *settings = ember_settings_get();

  gtk_widget_init_template(GTK_WIDGET(self));
  self->document_signals = g_signal_group_new(EMBER_TYPE_DOCUMENT);
  g_signal_group_connect_swapped(self->document_signals, "changed", G_CALLBACK(update_title), self);

  gtk_window_set_default_size(GTK_WINDOW(self), g_settings_get_int(settings, "window-width"),
                              g_settings_get_int(settings, "window-height"));
  if (g_settings_get_boolean(settings, "window-maximized"))
    gtk_window_maximize(GTK_WINDOW(self));
  ember_window_add_actions(self);
  ember_window_add_record_actions(self);
  ember_window_add_menus(self);
  ember_window_accept_drops(self);
  ember_window_watch_closing(self);
}

EmberWindow *
ember_window_new(GtkApplication *application)
{
  return g_object_new(EMBER_TYPE_WINDOW, "application", application, NULL);
}
