/* Parsing, loading and messages that the commands share. */
#include "app/cli/ember-command.h"

#include "app/cli/ember-countdown.h"
#include "app/options/ember-load-fields.h"
#include "app/remote/ember-remote-file.h"
#include "app/remote/ember-url.h"
#include "model/base/ember-text.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

static void
unref_file(gpointer file)
{
  if (file)
    g_object_unref(file);
}

EmberCommand *
ember_command_new(const char *name, char **words)
{
  g_autofree char *program = g_strconcat("emberscope ", name, NULL);
  g_set_prgname(program);

  EmberCommand *self = g_new0(EmberCommand, 1);
  self->words = words;
  self->files = g_ptr_array_new_with_free_func(unref_file);
  self->loading = ember_source_options_default();
  self->export = ember_export_options_new();
  self->view = &self->export->state;
  return self;
}

void
ember_command_free(EmberCommand *self)
{
  ember_arguments_clear(&self->arguments);
  ember_export_options_free(self->export);
  g_ptr_array_unref(self->files);
  g_clear_pointer(&self->saving, ember_saved_free);
  g_clear_object(&self->after);
  g_free(self);
}

void
ember_command_describe(EmberCommand *self, const char *operands, const char *summary,
                       const char *examples, const GOptionEntry *entries, gpointer data)
{
  ember_arguments_init(&self->arguments, operands);
  g_option_context_set_summary(self->arguments.context, summary);
  g_option_context_set_description(self->arguments.context, examples);
  if (entries)
    ember_arguments_add_entries(&self->arguments, entries, data);
}

void
ember_command_add_query_options(EmberCommand *self)
{
  ember_arguments_add_fields(
      &self->arguments, "query", _("Query Options:"), ember_view_state_fields,
      EMBER_STATE_QUERY | EMBER_STATE_COMPARISON | EMBER_STATE_NOTES, self->view);
}

GFile *
ember_file_for_argument(const char *argument)
{
  if (g_str_equal(argument, "-"))
    return NULL;
  if (strstr(argument, "://") && !g_file_test(argument, G_FILE_TEST_EXISTS))
    return ember_url_is_remote(argument) ? ember_remote_file_new(argument)
                                         : g_file_new_for_commandline_arg(argument);
  return g_file_new_for_path(argument);
}

static gboolean
collect_files(EmberCommand *self, GError **error)
{
  for (guint i = 0; i < self->arguments.operands->len; i++)
    g_ptr_array_add(self->files, ember_file_for_argument(self->arguments.operands->pdata[i]));
  if (self->files->len > 0)
    return TRUE;
  if (isatty(STDIN_FILENO))
    return ember_usage_error(error, "%s", _("Name a profile, or pipe one in."));
  g_ptr_array_add(self->files, NULL);
  return TRUE;
}

gboolean
ember_command_parse(EmberCommand *self, GError **error)
{
  ember_arguments_add_fields(&self->arguments, "loading", _("Loading Options:"), ember_load_fields,
                             EMBER_FIELD_ALL, &self->loading);
  return ember_arguments_parse(&self->arguments, self->words, error) &&
         ember_view_state_check(self->view, error) && collect_files(self, error);
}

static void
say_warnings(const EmberProfile *profile, const char *name)
{
  for (guint i = 0; i < profile->warnings->len; i++) {
    const EmberWarning *warning = &g_array_index(profile->warnings, EmberWarning, i);
    g_autoptr(GString) place = g_string_new(name);
    if (warning->line)
      g_string_append_printf(place, "%s%" G_GUINT64_FORMAT, name ? ":" : "", warning->line);
    if (place->len)
      /* Translators: a file's name and line, then what is wrong there. */
      ember_say(_("%s: warning: %s"), place->str, warning->message);
    else
      ember_say(_("warning: %s"), warning->message);
  }
}

static void
explain_missing_scheme(const EmberCommand *self, guint first, guint count, GError **error)
{
  const GPtrArray *operands = self->arguments.operands;
  GError *cause = NULL;

  if (!error || !g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return;
  /* The files that a recorder wrote have no operands. */
  for (guint i = first; i < MIN(first + count, operands->len) && !cause; i++)
    ember_url_check_argument(operands->pdata[i], &cause);
  if (cause) {
    g_clear_error(error);
    g_propagate_error(error, cause);
  }
}

EmberProfile *
ember_command_load(EmberCommand *self, guint first, guint count, GError **error)
{
  GFile *const *files = (GFile *const *)self->files->pdata + first;
  for (guint i = 0; i < count; i++) {
    if (!files[i] && self->has_read_standard_input) {
      ember_usage_error(error, "%s", _("Standard input can be read only once."));
      return NULL;
    }
    self->has_read_standard_input |= !files[i];
  }

  g_autoptr(EmberSource) source = ember_source_new_for_files(files, count, &self->loading);
  EmberProfile *profile = ember_open_with_countdown(source, error);
  if (!profile)
    explain_missing_scheme(self, first, count, error);
  else if (count == 1 && ember_source_is_remote(source))
    say_warnings(profile, source->location);
  else if (count == 1)
    say_warnings(profile, files[0] ? self->arguments.operands->pdata[first] : _("standard input"));
  else
    say_warnings(profile, NULL);
  return profile;
}

EmberCallTree *
ember_command_query(EmberCommand *self, EmberProfile *profile, EmberSearch **search, GError **error)
{
  g_autoptr(EmberCallTree) tree =
      ember_call_tree_new(profile, self->view->query, NULL, NULL, error);
  if (tree && search && self->view->search) {
    EmberSearchFlags flags = ember_view_state_get_search_flags(self->view);
    *search = ember_search_new(tree, self->view->search, flags, NULL, NULL, error);
    if (!*search)
      return NULL;
  }
  return g_steal_pointer(&tree);
}

void
ember_say(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
  for (guint i = 0; lines[i]; i++) {
    g_autofree char *clean = ember_text_sanitize(ember_text(lines[i]));
    fprintf(stderr, "%s%s\n", i == 0 ? "emberscope: " : "  ", clean);
  }
}

void
ember_say_notes(const EmberProfile *profile)
{
  for (guint i = 0; i < profile->notes->len; i++)
    ember_say(_("note: %s"), (const char *)profile->notes->pdata[i]);
}
