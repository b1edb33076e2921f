#include "app/window/ember-window-main.h"

#include "app/remote/ember-url.h"
#include "app/window/ember-application.h"
#include "app/window/ember-launch.h"
#include "app/window/ember-window-arguments.h"
#include "model/base/ember-text.h"

#include <glib/gi18n.h>

/* Only of a plain file, which is none the worse should it be read twice. */
static void
read_early(GApplication *application, const EmberWindowArguments *arguments)
{
  const GPtrArray *words = arguments->parsed.operands;
  g_autoptr(GFile) file = NULL;

  if (words->len == 0 || arguments->merge || !g_file_test(words->pdata[0], G_FILE_TEST_IS_REGULAR))
    return;
  file = g_file_new_for_commandline_arg(words->pdata[0]);
  ember_launch_read_early(application, ember_source_new_for_files(&file, 1, &arguments->loading));
}

int
ember_window_main(int argc, char **argv)
{
  g_auto(EmberWindowArguments) arguments = {0};
  g_autoptr(AdwApplication) application = NULL;
  g_autoptr(GError) error = NULL;

  /* Read here as well as in the instance that opens the files, so that wrong usage and --help are
   * answered without a display. */
  if (!ember_window_arguments_parse(&arguments, argv, &error)) {
    g_autofree char *shown = ember_url_redact_within(error->message);
    g_autofree char *message = ember_text_sanitize(ember_text(shown));

    g_printerr("emberscope: %s\n%s\n", message, _("See “emberscope --help”."));
    return 2;
  }
  g_set_prgname("emberscope");
  g_set_application_name("Emberscope");
  if (!ember_application_open_display()) {
    g_printerr("emberscope: %s\n  emberscope export FILE -o flamegraph.svg\n",
               _("There is no display to open a window on. A picture can be made without one:"));
    return 1;
  }
  application = ember_application_new();
  read_early(G_APPLICATION(application), &arguments);
  return g_application_run(G_APPLICATION(application), argc, argv);
}
