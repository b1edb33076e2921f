/* Spelling options out, and reading their values. */
#include "app/options/ember-arguments.h"

#include "model/base/ember-text.h"

#include <glib/gi18n.h>

/* flamegraph.pl's options win an abbreviation that they share with one of ours. */
static const char *const classic_options[] = {
    "bgcolors", "colors",   "countname", "cp",    "encoding", "factor",   "flamechart",
    "fontsize", "fonttype", "fontwidth", "hash",  "height",   "inverted", "minwidth",
    "nameattr", "nametype", "negate",    "notes", "random",   "reverse",  "subtitle",
    "title",    "total",    "width",     NULL};

gboolean
ember_usage_error(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end(arguments);
  return FALSE;
}

static const GOptionEntry *
find_entry(GPtrArray *tables, const char *name, GError **error)
{
  g_autoptr(GString) candidates = g_string_new(NULL);
  const GOptionEntry *found = NULL;
  const GOptionEntry *classic = NULL;
  guint n_found = 0;
  guint n_classic = 0;
  for (guint i = 0; i < tables->len && *name; i++) {
    for (const GOptionEntry *entry = tables->pdata[i]; entry->long_name; entry++) {
      if (g_str_equal(entry->long_name, name) || (!name[1] && name[0] == entry->short_name))
        return entry;
      if (!g_str_has_prefix(entry->long_name, name))
        continue;
      g_string_append_printf(candidates, "%s--%s", n_found++ ? ", " : "", entry->long_name);
      found = entry;
      if (g_strv_contains(classic_options, entry->long_name)) {
        classic = entry;
        n_classic++;
      }
    }
  }
  if (n_found == 1 || n_classic == 1)
    return n_found == 1 ? found : classic;
  if (n_found == 0)
    ember_usage_error(error,
                      _("Unknown option --%s. Put “--” before a file’s name that starts "
                        "with a dash."),
                      name);
  else
    /* Translators: the start of an option, then a list of options. */
    ember_usage_error(error, _("--%s could be any of %s."), name, candidates->str);
  return NULL;
}

static gboolean
takes_value(const GOptionEntry *entry)
{
  return entry->arg != G_OPTION_ARG_NONE && !(entry->flags & G_OPTION_FLAG_NO_ARG);
}

/* Spells out the option at `*cursor`, and moves on to its value if that stands apart. */
static char *
spell_option(char ***cursor, GPtrArray *tables, GError **error)
{
  const char *start = **cursor + ((**cursor)[1] == '-' ? 2 : 1);
  const char *equals = strchr(start, '=');
  g_autofree char *name = g_ascii_strdown(start, equals ? equals - start : -1);
  if (g_strv_contains((const char *const[]){"help", "h", "?", NULL}, name))
    return g_strdup("--help-all");
  if (g_str_has_prefix(name, "help-"))
    return g_strconcat("--", name, NULL);

  const GOptionEntry *entry = find_entry(tables, name, error);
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
split(char **arguments, GPtrArray *tables, const char *until, GPtrArray *operands, GError **error)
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
      g_autofree char *option = spell_option(&cursor, tables, error);
      if (!option)
        return NULL;
      if (g_strcmp0(option, until) == 0)
        break;
      g_strv_builder_add(options, option);
    }
  }
  return g_strv_builder_end(options);
}

GStrv
ember_arguments_split(char **arguments, GPtrArray *tables, GPtrArray *operands, GError **error)
{
  return split(arguments, tables, NULL, operands, error);
}

guint
ember_arguments_count_operands(char **arguments, GPtrArray *tables, const char *until)
{
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  g_strfreev(split(arguments, tables, until, operands, NULL));
  return operands->len;
}

char *
ember_argument_dup_text(const char *value)
{
  if (g_utf8_validate(value, -1, NULL))
    return g_strdup(value);
  char *text = g_locale_to_utf8(value, -1, NULL, NULL, NULL);
  return text ? text : ember_text_sanitize(ember_text(value));
}

gboolean
ember_argument_to_integer(const char *option, const char *value, guint least, guint most,
                          guint *number, GError **error)
{
  guint64 parsed;
  if (!g_ascii_string_to_unsigned(value, 10, least, most, &parsed, NULL))
    /* Translators: an option, its bounds, and what was given. */
    return ember_usage_error(error, _("%s takes a whole number from %u to %u, not “%s”."), option,
                             least, most, value);
  *number = (guint)parsed;
  return TRUE;
}

gboolean
ember_argument_to_double(const char *option, const char *value, double least, double most,
                         double *number, GError **error)
{
  char *end;
  double parsed = g_ascii_strtod(value, &end);
  if (end != value && !*end && parsed >= least && parsed <= most) {
    *number = parsed;
    return TRUE;
  }
  char from[G_ASCII_DTOSTR_BUF_SIZE];
  char to[G_ASCII_DTOSTR_BUF_SIZE];
  /* Translators: an option, its bounds, and what was given. */
  return ember_usage_error(error, _("%s takes a number from %s to %s, not “%s”."), option,
                           g_ascii_formatd(from, sizeof from, "%g", least),
                           g_ascii_formatd(to, sizeof to, "%g", most), value);
}

gboolean
ember_argument_to_percent(const char *option, const char *value, double most, double *percent,
                          GError **error)
{
  g_autofree char *number = g_strndup(value, strlen(value) - g_str_has_suffix(value, "%"));
  return ember_argument_to_double(option, number, 0, most, percent, error);
}

gboolean
ember_argument_to_choice(const char *option, const char *value, const char *const *choices,
                         guint *index, GError **error)
{
  for (guint i = 0; choices[i]; i++) {
    if (g_ascii_strcasecmp(value, choices[i]) == 0) {
      *index = i;
      return TRUE;
    }
  }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  /* Translators: an option, what was given, and a list of words. */
  return ember_usage_error(error, _("%s does not take “%s”. It takes one of: %s."), option, value,
                           list);
}

gboolean
ember_argument_to_self_or_total(const char *option, const char *value, gboolean *is_self,
                                GError **error)
{
  static const char *const words[] = {"total", "self", NULL};
  guint index = 0;
  if (!ember_argument_to_choice(option, value, words, &index, error))
    return FALSE;
  *is_self = index != 0;
  return TRUE;
}
