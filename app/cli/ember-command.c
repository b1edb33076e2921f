/* Parsing, loading and messages that the commands share. */
#include "app/cli/ember-command.h"

#include "app/options/ember-arguments.h"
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
ember_command_new(const char *name, char **arguments)
{
  g_autofree char *program = g_strconcat("emberscope ", name, NULL);
  g_set_prgname(program);

  EmberCommand *self = g_new0(EmberCommand, 1);
  self->arguments = arguments;
  self->tables = g_ptr_array_new();
  self->operands = g_ptr_array_new();
  self->files = g_ptr_array_new_with_free_func(unref_file);
  self->view.query = ember_query_new();
  ember_load_arguments_init(&self->load);
  return self;
}

void
ember_command_free(EmberCommand *self)
{
  g_clear_pointer(&self->context, g_option_context_free);
  g_ptr_array_unref(self->tables);
  g_ptr_array_unref(self->operands);
  g_ptr_array_unref(self->files);
  ember_query_free(self->view.query);
  g_free(self->view.search);
  g_free(self);
}

static GOptionGroup *
new_group(EmberCommand *self, const char *name, const char *heading, const GOptionEntry *entries,
          gpointer data)
{
  GOptionGroup *group = g_option_group_new(name, heading, _("Show only these options"), data, NULL);
  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  g_option_group_add_entries(group, entries);
  g_ptr_array_add(self->tables, (gpointer)entries);
  return group;
}

void
ember_command_describe(EmberCommand *self, const char *operands, const char *summary,
                       const char *examples, const GOptionEntry *entries, gpointer data)
{
  self->context = g_option_context_new(operands);
  g_option_context_set_summary(self->context, summary);
  g_option_context_set_description(self->context, examples);
  g_option_context_set_main_group(self->context, new_group(self, "main", "", entries, data));
}

void
ember_command_add_options(EmberCommand *self, const char *name, const char *heading,
                          const GOptionEntry *entries, gpointer data)
{
  g_option_context_add_group(self->context, new_group(self, name, heading, entries, data));
}

void
ember_command_add_query_options(EmberCommand *self)
{
  ember_command_add_options(self, "query", _("Query Options:"), ember_query_entries, &self->view);
}

GFile *
ember_file_for_argument(const char *argument)
{
  if (g_str_equal(argument, "-"))
    return NULL;
  if (strstr(argument, "://") && !g_file_test(argument, G_FILE_TEST_EXISTS))
    return g_file_new_for_commandline_arg(argument);
  return g_file_new_for_path(argument);
}

static gboolean
collect_files(EmberCommand *self, GError **error)
{
  for (guint i = 0; i < self->operands->len; i++)
    g_ptr_array_add(self->files, ember_file_for_argument(self->operands->pdata[i]));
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
  g_option_context_add_group(self->context, ember_load_arguments_new_group(&self->load));
  g_ptr_array_add(self->tables, (gpointer)ember_load_entries);
  g_auto(GStrv) options =
      ember_arguments_split(self->arguments, self->tables, self->operands, error);
  return options && g_option_context_parse_strv(self->context, &options, error) &&
         collect_files(self, error);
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

  EmberProfile *profile = ember_load_files(files, count, &self->load.options, NULL, error);
  if (profile && count == 1)
    say_warnings(profile, files[0] ? self->operands->pdata[first] : _("standard input"));
  else if (profile)
    say_warnings(profile, NULL);
  return profile;
}

EmberCallTree *
ember_command_query(EmberCommand *self, EmberProfile *profile, EmberSearch **search, GError **error)
{
  g_autoptr(EmberCallTree) tree = ember_call_tree_new(profile, self->view.query, NULL, NULL, error);
  if (tree && search && self->view.search) {
    EmberSearchFlags flags = ember_query_arguments_get_search_flags(&self->view);
    *search = ember_search_new(tree, self->view.search, flags, NULL, NULL, error);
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
