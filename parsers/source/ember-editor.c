#include "parsers/source/ember-editor.h"

#include <gio/gdesktopappinfo.h>
#include <glib/gi18n.h>

typedef enum {
  LINE_UNKNOWN,
  LINE_AFTER_PLUS,  /* +12 FILE */
  LINE_AS_OPTION,   /* --line 12 FILE */
  LINE_AFTER_COLON, /* FILE:12 */
  LINE_AFTER_GO_TO, /* --goto FILE:12 */
} LineSyntax;

static LineSyntax
get_syntax(const char *program)
{
  static const char *const programs[] = {
      [LINE_AFTER_PLUS] =
          (" gnome-text-editor gedit pluma xed geany emacs emacsclient gvim vim nvim"
           " nano micro "),
      [LINE_AS_OPTION] = " kate kwrite mousepad idea idea.sh clion clion.sh pycharm pycharm.sh ",
      [LINE_AFTER_COLON] = " subl sublime_text zed zeditor hx ",
      [LINE_AFTER_GO_TO] = " code code-oss codium ",
  };
  g_autofree char *name = g_path_get_basename(program);
  g_autofree char *word = g_strdup_printf(" %s ", name);

  for (gsize i = LINE_AFTER_PLUS; i < G_N_ELEMENTS(programs); i++)
    if (strstr(programs[i], word))
      return i;
  return LINE_UNKNOWN;
}

/* GIO expands the fields of the command and splits it into words; no shell reads it. */
static void
append_word(GString *command, const char *word)
{
  g_autofree char *quoted = g_shell_quote(word);
  g_autoptr(GString) escaped = g_string_new(quoted);

  g_string_replace(escaped, "%", "%%", 0);
  g_string_append_printf(command, "%s ", escaped->str);
}

/* The editor's own command, with the file and line in place of its fields. NULL if it is not known
 * to take a line. */
static GAppInfo *
new_launcher(GAppInfo *editor, const char *path, guint32 line)
{
  const char *own = g_app_info_get_commandline(editor);
  g_auto(GStrv) words = NULL;
  LineSyntax syntax =
      own && g_shell_parse_argv(own, NULL, &words, NULL) ? get_syntax(words[0]) : LINE_UNKNOWN;

  if (syntax == LINE_UNKNOWN)
    return NULL;

  g_autoptr(GString) command = g_string_new(NULL);
  g_autofree char *place = g_strdup_printf("%s:%u", path, line);
  for (char **word = words; *word; word++)
    if (!strchr(*word, '%') && !g_str_equal(*word, "--"))
      append_word(command, *word);
  if (syntax == LINE_AFTER_PLUS)
    g_string_append_printf(command, "+%u ", line);
  else if (syntax == LINE_AS_OPTION)
    g_string_append_printf(command, "--line %u ", line);
  else if (syntax == LINE_AFTER_GO_TO)
    g_string_append(command, "--goto ");
  append_word(command, syntax >= LINE_AFTER_COLON ? place : path);

  gboolean needs_terminal = G_IS_DESKTOP_APP_INFO(editor) &&
                            g_desktop_app_info_get_boolean(G_DESKTOP_APP_INFO(editor), "Terminal");
  return g_app_info_create_from_commandline(
      command->str, g_app_info_get_name(editor),
      needs_terminal ? G_APP_INFO_CREATE_NEEDS_TERMINAL : G_APP_INFO_CREATE_NONE, NULL);
}

gboolean
ember_editor_open(const EmberSourceFile *file, guint32 line, GAppLaunchContext *context,
                  GError **error)
{
  /* It may have been replaced since it was read. */
  g_autoptr(EmberSourceFile) again = ember_source_file_read(file->path, NULL, error);
  if (!again)
    return FALSE;

  g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", FALSE);
  if (!editor) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("No text editor is installed."));
    return FALSE;
  }
  g_autoptr(GAppInfo) launcher = new_launcher(editor, file->path, line);
  g_autoptr(GFile) location = g_file_new_for_path(file->path);
  return launcher ? g_app_info_launch(launcher, NULL, context, error)
                  : g_app_info_launch(editor, &(GList){location}, context, error);
}
