/* Sets up the locale, then runs a command or opens the window. */
#include "ember-config.h"

#include "app/cli/ember-cli.h"
#include "app/cli/ember-command.h"
#include "app/window/ember-window-main.h"
#include "model/base/ember-memory.h"

#include <dlfcn.h>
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

/* The program's files are looked for from where it is, so that they are also found in a build
 * folder and in a prefix that was moved. */
static char *
find_own_dir(const char *in_build, const char *in_prefix)
{
  g_autofree char *build = find_own_root("/app/emberscope");
  if (build)
    return g_build_filename(build, in_build, NULL);
  g_autofree char *prefix = find_own_root("/" EMBER_BIN_DIR "/emberscope");
  return g_canonicalize_filename(in_prefix, prefix ? prefix : EMBER_PREFIX);
}

/* The window is a module, so that the commands neither wait for GTK to load nor need it. The module
 * has its own copy of the libraries below it, and shares nothing with this program. */
static int
run_window(int argc, char **argv)
{
  g_autofree char *folder = find_own_dir("app", EMBER_MODULE_DIR);
  g_autofree char *path = g_build_filename(folder, "emberscope-window.so", NULL);
  /* Global, as GtkBuilder looks types up by the names of their functions. */
  void *module = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  __typeof__(ember_window_main) *run = module ? dlsym(module, "ember_window_main") : NULL;

  if (run)
    return run(argc, argv);
  /* Translators: %s names a file and what is wrong with it. */
  ember_say(_("The window cannot be loaded: %s\n"
              "Install Emberscope again. Its commands work without the window."),
            dlerror());
  return EMBER_EXIT_FAILED;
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
  g_autofree char *locale_dir = find_own_dir("po", EMBER_LOCALE_DIR);
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, locale_dir);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  g_set_print_handler(print_utf8);
  g_set_printerr_handler(print_utf8_error);

  if (ember_cli_handles(argc, argv)) {
    ember_expect_single_query();
    return ember_cli_run(argc, argv);
  }
  return EMBER_HAVE_GUI ? run_window(argc, argv) : ember_cli_refuse_window();
}
