#include "app/options/ember-arguments.h"

#include <glib/gi18n.h>

/* flamegraph.pl's options win an abbreviation that they share with one of ours. */
static const char *const classic_options[] = {
    "bgcolors", "colors",   "countname", "cp",    "encoding", "factor",   "flamechart",
    "fontsize", "fonttype", "fontwidth", "hash",  "height",   "inverted", "minwidth",
    "nameattr", "nametype", "negate",    "notes", "random",   "reverse",  "subtitle",
    "title",    "total",    "width",     NULL};

/* A table of fields, and the struct that its options fill in. */
typedef struct {
  const EmberField *fields;
  gpointer owner;
  GHashTable *given;
} Binding;

/* Of the options that share an abbreviation, it stands for the only one of the highest rank. */
static int
get_rank(const GOptionEntry *entry)
{
  return entry->flags & EMBER_FIELD_YIELDS ? 0
                                           : 1 + g_strv_contains(classic_options, entry->long_name);
}

static const GOptionEntry *
find_entry(const GArray *entries, const char *name, GError **error)
{
  g_autoptr(GString) candidates = g_string_new(NULL);
  const GOptionEntry *best = NULL;
  gboolean is_tied = FALSE;
  for (guint i = 0; i < entries->len && *name; i++) {
    const GOptionEntry *entry = &g_array_index(entries, GOptionEntry, i);
    if (g_str_equal(entry->long_name, name) || (!name[1] && name[0] == entry->short_name))
      return entry;
    if (!g_str_has_prefix(entry->long_name, name))
      continue;
    g_string_append_printf(candidates, "%s--%s", best ? ", " : "", entry->long_name);
    if (!best || get_rank(entry) >= get_rank(best)) {
      is_tied = best && get_rank(entry) == get_rank(best);
      best = entry;
    }
  }
  if (!best)
    ember_usage_error(error,
                      _("Unknown option --%s. Put “--” before a file’s name that starts "
                        "with a dash."),
                      name);
  else if (is_tied)
    /* Translators: the start of an option, then a list of options. */
    ember_usage_error(error, _("--%s could be any of %s."), name, candidates->str);
  return is_tied ? NULL : best;
}

static gboolean
takes_value(const GOptionEntry *entry)
{
  return entry->arg != G_OPTION_ARG_NONE && !(entry->flags & G_OPTION_FLAG_NO_ARG);
}

/* Spells out the option at `*cursor`, and moves on to its value if that stands apart. */
static char *
spell_option(char ***cursor, const GArray *entries, GError **error)
{
  const char *start = **cursor + ((**cursor)[1] == '-' ? 2 : 1);
  const char *equals = strchr(start, '=');
  g_autofree char *name = g_ascii_strdown(start, equals ? equals - start : -1);
  if (g_strv_contains((const char *const[]){"help", "h", "?", NULL}, name))
    return g_strdup("--help-all");
  if (g_str_has_prefix(name, "help-"))
    return g_strconcat("--", name, NULL);

  const GOptionEntry *entry = find_entry(entries, name, error);
  if (!entry)
    return NULL;
  if (!takes_value(entry) && !equals)
    return g_strconcat("--", entry->long_name, NULL);
  if (!takes_value(entry))
    ember_usage_error(error, _("--%s takes no value."), entry->long_name);
  else if (equals || (*cursor)[1])
    return g_strconcat("--", entry->long_name, "=", equals ? equals + 1 : *++*cursor, NULL);
  else
    ember_usage_error(error, _("--%s needs a value."), entry->long_name);
  return NULL;
}

/* Stops at the option `until`, if that is not NULL. */
static GStrv
split(char **arguments, const GArray *entries, const char *until, GPtrArray *operands,
      GError **error)
{
  g_autoptr(GStrvBuilder) options = g_strv_builder_new();
  g_strv_builder_add(options, "emberscope");
  gboolean options_ended = FALSE;
  for (char **cursor = arguments; *cursor; cursor++) {
    if (options_ended || (*cursor)[0] != '-' || !(*cursor)[1]) {
      g_ptr_array_add(operands, *cursor);
    } else if (g_str_equal(*cursor, "--")) {
      options_ended = TRUE;
    } else {
      g_autofree char *option = spell_option(&cursor, entries, error);
      if (!option)
        return NULL;
      if (g_strcmp0(option, until) == 0)
        break;
      g_strv_builder_add(options, option);
    }
  }
  return g_strv_builder_end(options);
}

void
ember_arguments_init(EmberArguments *self, const char *operands)
{
  self->context = g_option_context_new(operands);
  self->entries = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
  self->operands = g_ptr_array_new();
  self->given = g_hash_table_new(g_str_hash, g_str_equal);
}

void
ember_arguments_clear(EmberArguments *self)
{
  g_clear_pointer(&self->context, g_option_context_free);
  g_clear_pointer(&self->entries, g_array_unref);
  g_clear_pointer(&self->operands, g_ptr_array_unref);
  g_clear_pointer(&self->given, g_hash_table_unref);
}

static void
add_group(EmberArguments *self, const char *name, const char *heading, const GOptionEntry *entries,
          gpointer data, GDestroyNotify free_data)
{
  GOptionGroup *group =
      g_option_group_new(name, heading, _("Show only these options"), data, free_data);
  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  g_option_group_add_entries(group, entries);
  (name ? g_option_context_add_group : g_option_context_set_main_group)(self->context, group);
  for (; entries->long_name; entries++)
    g_array_append_val(self->entries, *entries);
}

void
ember_arguments_add_entries(EmberArguments *self, const GOptionEntry *entries, gpointer data)
{
  add_group(self, NULL, NULL, entries, data, NULL);
}

static gboolean
read_field(const char *option, const char *value, gpointer data, GError **error)
{
  const Binding *binding = data;
  const EmberField *field = ember_fields_find(binding->fields, option + strlen("--"));
  g_hash_table_add(binding->given, (gpointer)field->name);
  return ember_field_read(field, binding->owner, value, error);
}

void
ember_arguments_add_fields(EmberArguments *self, const char *name, const char *heading,
                           const EmberField *fields, guint groups, gpointer owner)
{
  g_autoptr(GArray) entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
  Binding binding = {fields, owner, self->given};
  for (const EmberField *field = fields; field->name; field++) {
    GOptionEntry entry =
        EMBER_VALUE_OPTION(field->name, read_field, field->help, field->placeholder);
    entry.short_name = field->short_name;
    entry.flags = field->placeholder ? entry.flags : G_OPTION_FLAG_NO_ARG;
    entry.flags |= (int)(field->flags & EMBER_FIELD_YIELDS);
    if (field->flags & groups)
      g_array_append_val(entries, entry);
  }
  add_group(self, name, heading, (GOptionEntry *)entries->data, g_memdup2(&binding, sizeof binding),
            g_free);
}

gboolean
ember_arguments_parse(EmberArguments *self, char **words, GError **error)
{
  g_auto(GStrv) options = split(words, self->entries, NULL, self->operands, error);
  return options && g_option_context_parse_strv(self->context, &options, error);
}

gboolean
ember_arguments_has(const EmberArguments *self, const char *name)
{
  return g_hash_table_contains(self->given, name);
}

guint
ember_arguments_count_operands(const EmberArguments *self, char **words, const char *until)
{
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  g_strfreev(split(words, self->entries, until, operands, NULL));
  return operands->len;
}
