#include "app/dialogs/ember-dialogs.h"

#include "app/dialogs/ember-problem.h"
#include "app/dialogs/ember-toolkit-labels.h"
#include "app/settings/ember-settings.h"
#include "ember-config.h"

#include <glib/gi18n.h>

#define LONGEST_LABEL 60
#define SHORTCUT_ROWS 13

void
ember_show_about(GtkWindow *parent)
{
  adw_show_about_window(parent, "application-name", "Emberscope", "application-icon", EMBER_APP_ID,
                        "version", EMBER_VERSION, "developer-name", _("The Emberscope project"),
                        "comments",
                        _("Read performance profiles as flame graphs, call trees and timelines."),
                        /* Translators: say who made the translation. */
                        "translator-credits", _("translator-credits"), NULL);
}

static void
present(GtkBuilder *builder, const char *id, GtkWindow *parent)
{
  GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, id));

  gtk_window_set_transient_for(window, parent);
  gtk_window_set_destroy_with_parent(window, TRUE);
  gtk_widget_insert_action_group(GTK_WIDGET(window), "app",
                                 G_ACTION_GROUP(gtk_window_get_application(parent)));
  gtk_window_present(window);
}

void
ember_show_preferences(GtkWindow *parent)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-preferences.ui");

  ember_settings_bind_choice("theme", gtk_builder_get_object(builder, "theme"), "selected");
  ember_settings_bind_choice("colors", gtk_builder_get_object(builder, "colors"), "selected");
  g_settings_bind(ember_settings_get(), "font-size", gtk_builder_get_object(builder, "font_size"),
                  "value", G_SETTINGS_BIND_DEFAULT);
  present(builder, "preferences", parent);
}

void
ember_show_shortcuts(GtkWindow *parent)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-shortcuts.ui");

  /* GTK 4.8 shuffles the groups each time it lays them out in pages, so it does that only once. */
  g_object_set(gtk_builder_get_object(builder, "section"), "max-height", SHORTCUT_ROWS, NULL);
  ember_label_icon_buttons(GTK_WIDGET(gtk_builder_get_object(builder, "shortcuts")),
                           "edit-find-symbolic", _("Search"));
  present(builder, "shortcuts", parent);
}

void
ember_show_toast(GtkWidget *widget, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = g_markup_escape_text(text, -1);

  if (overlay) {
    AdwToast *toast = adw_toast_new(markup);

    adw_toast_set_timeout(toast, 3);
    adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
  }
}

void
ember_show_problem(GtkWidget *widget, const char *text)
{
  g_autofree char *details = NULL;
  g_autofree char *cause = ember_problem_split(text, &details);
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)),
                                             _("That Did Not Work"), cause);

  if (details)
    adw_message_dialog_set_extra_child(ADW_MESSAGE_DIALOG(dialog), ember_problem_fold(details));
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}

void
ember_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target)
{
  g_autofree char *head = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_LABEL));
  g_autoptr(GString) label = g_string_new(head);
  g_autoptr(GMenuItem) item = NULL;

  if (label->len < strlen(text))
    g_string_append(label, "…");
  g_string_replace(label, "_", "__", 0);
  item = g_menu_item_new(label->str, NULL);
  g_menu_item_set_action_and_target_value(item, action, target);
  g_menu_append_item(menu, item);
}
