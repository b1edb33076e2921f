/* Reading the options of the loader. */
#include "app/options/ember-load-arguments.h"

#include "app/options/ember-arguments.h"
#include "parsers/ember-format.h"

#include <glib/gi18n.h>

#define MAX_JOBS 1024

static gboolean
set_format(const char *option, const char *value, gpointer data, GError **error)
{
  EmberLoadArguments *self = data;
  const EmberFormat *const *formats = ember_registry_list();
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; formats[i]; i++)
    g_strv_builder_add(builder, formats[i]->id);
  g_auto(GStrv) ids = g_strv_builder_end(builder);

  guint index;
  if (!ember_argument_to_choice(option, value, (const char *const *)ids, &index, error))
    return FALSE;
  self->options.format = formats[index]->id;
  return TRUE;
}

static gboolean
set_reversed(const char *option, const char *value, gpointer data, GError **error)
{
  EmberLoadArguments *self = data;
  self->options.stacks_reversed = TRUE;
  return TRUE;
}

static gboolean
set_jobs(const char *option, const char *value, gpointer data, GError **error)
{
  EmberLoadArguments *self = data;
  return ember_argument_to_integer(option, value, 0, MAX_JOBS, &self->options.n_threads, error);
}

/* "500", "64k", "1.5G", "2GiB" or "2GB", all in powers of 1024. */
static gboolean
read_size(const char *value, gint64 *size)
{
  static const char prefixes[] = "kmgt";
  EmberText digits = {value, strspn(value, "0123456789.")};
  g_autofree char *suffix = g_ascii_strdown(value + digits.length, -1);
  const char *prefix = *suffix ? strchr(prefixes, *suffix) : NULL;
  gint64 factor = prefix ? G_GINT64_CONSTANT(1024) << (10 * (prefix - prefixes)) : 1;

  EmberDecimal number;
  return g_strv_contains((const char *const[]){"", "b", "ib", NULL}, suffix + (prefix != NULL)) &&
         ember_text_to_decimal(digits, &number) && ember_decimal_scale(number, factor, size) &&
         *size > 0;
}

static gboolean
set_limit(const char *option, const char *value, gpointer data, GError **error)
{
  EmberLoadArguments *self = data;
  gint64 size;
  if (!read_size(value, &size))
    return ember_usage_error(
        error, _("%s takes a number above zero, which may end in K, M, G or T, not “%s”."), option,
        value);
  for (EmberLimit limit = 0; limit < EMBER_N_LIMITS; limit++)
    if (g_str_has_suffix(option, ember_limit_get_option(limit)))
      self->limits.most[limit] = (guint64)size;
  return TRUE;
}

const GOptionEntry ember_load_entries[] = {
    EMBER_VALUE_OPTION("format", set_format, N_("Read this format instead of recognising it"),
                       N_("FORMAT")),
    EMBER_SWITCH_OPTION("stacks-reversed", set_reversed,
                        N_("The file’s stacks run leaf first: turn them round")),
    EMBER_VALUE_OPTION("jobs", set_jobs, N_("Load on N threads (0: one per core)"), "N"),
    EMBER_VALUE_OPTION("max-line", set_limit, N_("Allow lines of this size, such as 256M"),
                       N_("SIZE")),
    EMBER_VALUE_OPTION("max-nesting", set_limit, N_("Allow N levels of nested records"), "N"),
    EMBER_VALUE_OPTION("max-depth", set_limit, N_("Allow stacks of N frames"), "N"),
    EMBER_VALUE_OPTION("max-memory", set_limit,
                       N_("Let a small file expand to this size, such as 8G"), N_("SIZE")),
    G_OPTION_ENTRY_NULL,
};

void
ember_load_arguments_init(EmberLoadArguments *self)
{
  self->limits = *ember_limits_get_default();
  self->options = (EmberLoadOptions){.limits = &self->limits};
}

GOptionGroup *
ember_load_arguments_new_group(EmberLoadArguments *self)
{
  GOptionGroup *group = g_option_group_new("loading", _("Loading Options:"),
                                           _("Show the options for reading files"), self, NULL);
  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  g_option_group_add_entries(group, ember_load_entries);
  return group;
}
