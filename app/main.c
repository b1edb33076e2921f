/* Sets up the locale, then runs a command or opens the window. */
#include "ember-config.h"

#include "app/cli/ember-cli.h"
#if EMBER_HAVE_GUI
#include "app/window/ember-window-main.h"
#endif

#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>

/* The folder from which `tail` leads to this program, or NULL. */
static char *
find_own_root(const char *tail)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  if (!program || !g_str_has_suffix(program, tail))
    return NULL;
  return g_strndup(program, strlen(program) - strlen(tail) + 1);
}

/* Translations are looked for from where the program is, so that they are also found in a build
 * folder and in a prefix that was moved. */
static char *
find_locale_dir(void)
{
  g_autofree char *build = find_own_root("/app/emberscope");
  if (build)
    return g_build_filename(build, "po", NULL);
  g_autofree char *prefix = find_own_root("/" EMBER_BIN_DIR "/emberscope");
  return g_canonicalize_filename(EMBER_LOCALE_DIR, prefix ? prefix : EMBER_PREFIX);
}

/* GLib would turn every non-ASCII letter into "?" in the C locale, which containers often have. */
static void
print_utf8(const char *text)
{
  fputs(text, stdout);
}

static void
print_utf8_error(const char *text)
{
  fputs(text, stderr);
}

int
main(int argc, char **argv)
{
  g_autofree char *locale_dir = find_locale_dir();
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, locale_dir);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  g_set_print_handler(print_utf8);
  g_set_printerr_handler(print_utf8_error);

  if (ember_cli_handles(argc, argv))
    return ember_cli_run(argc, argv);
#if EMBER_HAVE_GUI
  return ember_window_main(argc, argv);
#else
  return ember_cli_refuse_window();
#endif
}
