#include "app/window/ember-application.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/remote/ember-credentials.h"
#include "app/remote/ember-remote-file.h"
#include "app/settings/ember-settings.h"
#include "app/window/ember-launch.h"
#include "app/window/ember-window-arguments.h"
#include "app/window/ember-window.h"
#include "ember-config.h"

#include <glib/gi18n.h>

#define STYLES "/org/emberscope/Emberscope/styles/"
/* Drawing the icon loads an SVG library, which the first frame should not wait for. */
#define ICON_DELAY_MS 500

static EmberWindow *
find_window(GtkApplication *application)
{
  for (GList *item = gtk_application_get_windows(application); item; item = item->next)
    if (EMBER_IS_WINDOW(item->data))
      return item->data;
  return NULL;
}

static EmberWindow *
ensure_window(GtkApplication *application)
{
  EmberWindow *window = find_window(application);

  return window ? window : ember_window_new(application);
}

static void
new_window(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present(GTK_WINDOW(ember_window_new(application)));
}

/* Closing the windows, rather than leaving the main loop, lets exports clean up after themselves.
 */
static void
quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  EmberWindow *window;

  if (!ember_windows_may_quit())
    return;
  while ((window = find_window(application))) {
    ember_window_save_size(window);
    gtk_window_destroy(GTK_WINDOW(window));
  }
}

static void
show_dialog(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  const char *name = g_action_get_name(G_ACTION(action));
  GtkWindow *parent = GTK_WINDOW(find_window(application));

  if (g_str_equal(name, "about"))
    ember_show_about(parent);
  else if (g_str_equal(name, "preferences"))
    ember_show_preferences(parent);
  else
    ember_show_shortcuts(parent);
}

static void
add_actions(GApplication *application)
{
  static const GActionEntry entries[] = {
      {"new-window", new_window},   {"quit", quit},
      {"about", show_dialog},       {"shortcuts", show_dialog},
      {"preferences", show_dialog},
  };
  static const char *const keys[] = {"layout",       "colors",      "color-blind",  "raw-names",
                                     "diff-by-self", "auto-reload", "classic-graph"};

  g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries),
                                  application);
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    g_autoptr(GAction) action = g_settings_create_action(ember_settings_get(), keys[i]);

    g_action_map_add_action(G_ACTION_MAP(application), action);
  }
}

/* One provider for all the sheets: each more makes GTK restyle everything. */
static void
load_styles(void)
{
  g_auto(GStrv) names = g_resources_enumerate_children(STYLES, 0, NULL);
  g_autoptr(GString) imports = g_string_new(NULL);
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();

  for (gsize i = 0; names[i]; i++)
    g_string_append_printf(imports, "@import url(\"resource://" STYLES "%s\");", names[i]);
  gtk_css_provider_load_from_data(provider, imports->str, -1);
  gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                             GTK_STYLE_PROVIDER(provider),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void
set_icon(gpointer data)
{
  gtk_window_set_default_icon_name(EMBER_APP_ID);
}

static void
on_startup(GApplication *application)
{
  g_timeout_add_once(ICON_DELAY_MS, set_icon, NULL);
  /* Not every libadwaita names a theme, in place of the empty one that GTK began with. */
  g_object_notify(G_OBJECT(gtk_settings_get_default()), "gtk-theme-name");
  load_styles();
  ember_settings_apply();
  add_actions(application);
}

static void
on_activate(GtkApplication *application)
{
  gtk_window_present(GTK_WINDOW(ensure_window(application)));
}

static void
on_open(GtkApplication *application, GFile **files, int n_files)
{
  EmberWindow *window = ensure_window(application);

  for (int i = 0; i < n_files; i++)
    ember_window_open(window, ember_source_new_for_files(&files[i], 1, NULL));
  gtk_window_present(GTK_WINDOW(window));
}

static EmberSource *
make_source(GApplicationCommandLine *command_line, char **words, guint n_words,
            const EmberSourceOptions *options)
{
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(GInputStream) input = NULL;

  if (n_words == 1 && g_str_equal(words[0], "-"))
    input = g_application_command_line_get_stdin(command_line);
  if (input)
    return ember_source_new_for_stream(input, _("Standard Input"), options);
  for (guint i = 0; i < n_words; i++)
    g_ptr_array_add(files,
                    ember_url_is_remote(words[i])
                        ? ember_remote_file_new(words[i])
                        : g_application_command_line_create_file_for_arg(command_line, words[i]));
  return ember_source_new_for_files((GFile **)files->pdata, files->len, options);
}

static int
on_command_line(GtkApplication *application, GApplicationCommandLine *command_line)
{
  g_auto(GStrv) argv = g_application_command_line_get_arguments(command_line, NULL);
  g_auto(EmberWindowArguments) arguments = {0};
  EmberWindow *window;

  if (!ember_window_arguments_parse(&arguments, argv, NULL))
    return 2;
  window = arguments.new_window ? ember_window_new(application) : ensure_window(application);
  ember_window_arguments_meet_settings(&arguments);
  if (g_application_command_line_get_is_remote(command_line))
    ember_credentials_read_environment(g_application_command_line_get_environ(command_line));

  const GPtrArray *files = arguments.parsed.operands, *baseline = arguments.state.baseline;
  guint step = arguments.merge ? files->len : 1;
  for (guint i = 0; i < files->len; i += step) {
    EmberDocument *document = ember_window_open(
        window, make_source(command_line, (char **)files->pdata + i, step, &arguments.loading));

    /* A view that names no baseline ends the comparison of a tab that was open. */
    if (baseline->len > 0 || arguments.has_state)
      ember_document_compare(document, baseline->len > 0
                                           ? make_source(command_line, (char **)baseline->pdata,
                                                         baseline->len, &arguments.loading)
                                           : NULL);
    if (baseline->len == 0 && arguments.has_state &&
        !ember_query_has_baseline(arguments.state.query))
      ember_document_compare_with_saved(document);
    ember_analysis_add_notes(ember_document_get_analysis(document), arguments.state.notes);
    if (arguments.has_state)
      ember_document_view_set_state(ember_window_get_view(window), &arguments.state);
  }
  ember_launch_present(
      GTK_WINDOW(window),
      files->len > 0 ? ember_document_view_get_document(ember_window_get_view(window)) : NULL);
  return 0;
}

/* GTK would parse a whole theme, which libadwaita then drops for its own. Both read the variable
 * only while they start. */
gboolean
ember_application_open_display(void)
{
  gboolean has_own_theme = g_getenv("GTK_THEME") != NULL;
  gboolean is_open;

  g_setenv("GTK_THEME", "Adwaita-empty", FALSE);
  is_open = gtk_init_check() && gtk_settings_get_default();
  if (!has_own_theme)
    g_unsetenv("GTK_THEME");
  return is_open;
}

AdwApplication *
ember_application_new(void)
{
  AdwApplication *application = adw_application_new(
      EMBER_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE |
                        G_APPLICATION_SEND_ENVIRONMENT);

  /* GTK would add it to the icon theme, which it is reading by then, and so read that twice. */
  g_application_set_resource_base_path(G_APPLICATION(application), NULL);
  g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
  g_signal_connect(application, "command-line", G_CALLBACK(on_command_line), NULL);
  return application;
}
