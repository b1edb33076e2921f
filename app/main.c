/* Sets up the locale, then runs a command or opens the window. */
#include "ember-config.h"

#include "app/cli/ember-cli.h"
#if EMBER_HAVE_GUI
#include "app/window/ember-window-main.h"
#endif

#include <glib/gi18n.h>
#include <locale.h>

int
main(int argc, char **argv)
{
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, EMBER_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  if (ember_cli_handles(argc, argv))
    return ember_cli_run(argc, argv);
#if EMBER_HAVE_GUI
  return ember_window_main(argc, argv);
#else
  return ember_cli_refuse_window();
#endif
}
