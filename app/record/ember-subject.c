#include "app/record/ember-subject.h"

#include "model/base/ember-text.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <unistd.h>

/* An interpreter's name says less than that of what it runs. */
static char *
name_command(const char *const *command)
{
  const char *word = command[0];

  for (guint i = 1; command[i] && word == command[0]; i++)
    if (g_regex_match_simple("^[^-].*\\.(py|[cm]?[jt]s|jar|java)$", command[i], G_REGEX_RAW, 0))
      word = command[i];
  return ember_text_sanitize(ember_text_get_base_name(ember_text(word)));
}

static void
explain_missing(const char *word, const char *folder, GError **error)
{
  g_autofree char *path = g_canonicalize_filename(word, folder);
  g_autofree char *name = ember_text_sanitize(ember_text(word));
  gboolean exists = g_file_test(path, G_FILE_TEST_IS_REGULAR);

  if (exists && strchr(word, '/'))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                _("“%s” is not executable. Put its interpreter before it, or use chmod +x."), name);
  else if (exists)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("There is no program “%s” in PATH. For the file in the folder, write “./%s”."),
                name, name);
  else if (strchr(word, '='))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("“%s” is not a program. To set a variable, put “env” before it."), name);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no program “%s”."), name);
}

EmberSubject *
ember_subject_new_for_command(const char *const *command, const char *folder, GError **error)
{
  g_autofree char *program = ember_find_program(command[0], folder);

  if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
    g_autofree char *name = ember_text_sanitize(ember_text(folder));

    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no folder “%s”."), name);
    return NULL;
  }
  if (!program) {
    explain_missing(command[0], folder, error);
    return NULL;
  }

  EmberSubject *self = g_atomic_rc_box_new0(EmberSubject);
  self->command = g_strdupv((char **)command);
  self->folder = g_strdup(folder);
  self->runtime = ember_runtime_of_command(command, folder);
  self->name = name_command(command);
  return self;
}

EmberSubject *
ember_subject_new_for_process(pid_t pid, GError **error)
{
  EmberProcess process;

  if (!ember_process_find(pid, &process)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("No process has the id %d."), pid);
    return NULL;
  }
  /* /proc also answers for a thread, which stands for its process. */
  ember_process_find((pid_t)ember_process_read_status(&process, "Tgid", 10), &process);

  EmberSubject *self = g_atomic_rc_box_new0(EmberSubject);
  self->process = process;
  self->runtime = ember_runtime_of_process(&process);
  self->name = ember_text_sanitize(ember_text(process.name));
  return self;
}

/* Spells out the home folder. g_shell_parse_argv() would pass all of these on as plain words. */
static char *
prepare_line(const char *line, GError **error)
{
  g_autoptr(GString) plain = g_string_new(NULL);
  g_autofree char *home = g_shell_quote(g_get_home_dir());
  char quote = 0;

  for (const char *next = line; *next; next++) {
    if (*next == '\\' && quote != '\'' && next[1]) {
      g_string_append_c(plain, *next++);
    } else if (quote ? *next == quote : *next == '\'' || *next == '"') {
      quote = (char)(quote ? 0 : *next);
    } else if (quote != '\'' && strchr(quote ? "$`" : "$`|&;<>", *next)) {
      g_set_error(
          error, G_SHELL_ERROR, G_SHELL_ERROR_FAILED,
          _("“%c” needs a shell, and the command is run without one. Put pipes, "
            "redirections and variables in a script, or put the character in single quotes."),
          *next);
      return NULL;
    } else if (!quote && *next == '~' && (next == line || next[-1] == ' ') &&
               strchr("/ ", next[1])) {
      g_string_append(plain, home);
      continue;
    }
    g_string_append_c(plain, *next);
  }
  return g_string_free(g_steal_pointer(&plain), FALSE);
}

EmberSubject *
ember_subject_new_for_line(const char *line, const char *folder, GError **error)
{
  g_autofree char *plain = prepare_line(line, error);
  g_auto(GStrv) command = NULL;

  if (!plain || !g_shell_parse_argv(plain, NULL, &command, error))
    return NULL;
  return ember_subject_new_for_command((const char *const *)command, folder, error);
}

EmberSubject *
ember_subject_ref(EmberSubject *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_subject(gpointer data)
{
  EmberSubject *self = data;

  g_strfreev(self->command);
  g_free(self->folder);
  g_free(self->name);
}

void
ember_subject_unref(EmberSubject *self)
{
  g_atomic_rc_box_release_full(self, clear_subject);
}

char *
ember_subject_describe(const EmberSubject *self)
{
  g_autofree char *line = self->command ? g_strjoinv(" ", self->command) : NULL;

  return line ? ember_text_sanitize(ember_text(line))
              /* Translators: a program's name and its process id. */
              : g_strdup_printf(_("%s (process %d)"), self->name, self->process.pid);
}

gboolean
ember_subject_check(const EmberSubject *self, GError **error)
{
  if (self->command || ember_process_is_alive(&self->process))
    return TRUE;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("Process %d has ended."),
              self->process.pid);
  return FALSE;
}

char *
ember_subject_explain_owner(const EmberSubject *self)
{
  if (self->command || geteuid() == 0 || ember_process_get_user(&self->process) == geteuid())
    return NULL;
  return g_strdup_printf(_("The process belongs to another user. Record it as root:\n"
                           "sudo env \"PATH=$PATH\" emberscope record --pid %d"),
                         self->process.pid);
}
