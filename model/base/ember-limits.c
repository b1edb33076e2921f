#include "model/base/ember-limits.h"

#include "model/base/ember-error.h"
#include "model/base/ember-numbers.h"

#include <glib/gi18n.h>

const EmberLimits *
ember_limits_get_default(void)
{
  static const EmberLimits defaults = {{
      [EMBER_LIMIT_LINE] = 64 << 20,
      [EMBER_LIMIT_NESTING] = 1000000,
      [EMBER_LIMIT_DEPTH] = 1000000,
      [EMBER_LIMIT_MEMORY] = 1 << 30,
  }};
  return &defaults;
}

const char *
ember_limit_get_option(EmberLimit limit)
{
  static const char *const options[] = {"max-line", "max-nesting", "max-depth", "max-memory"};
  G_STATIC_ASSERT(G_N_ELEMENTS(options) == EMBER_N_LIMITS);
  return options[limit];
}

gboolean
ember_limits_refuse(const EmberLimits *limits, EmberLimit limit, GError **error)
{
  guint64 most = limits->most[limit];
  g_autofree char *size = g_format_size_full(most, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *count = ember_format_number(MIN(most, G_MAXINT64), 0, EMBER_NUMBERS_LOCAL);
  g_autofree char *cause = NULL;

  if (limit == EMBER_LIMIT_LINE)
    /* Translators: %s is a size, such as "64 MiB". */
    cause = g_strdup_printf(_("A line or value is longer than the limit of %s."), size);
  else if (limit == EMBER_LIMIT_NESTING)
    /* Translators: %s is a number of levels. */
    cause = g_strdup_printf(_("The nesting is deeper than the limit of %s."), count);
  else if (limit == EMBER_LIMIT_DEPTH)
    /* Translators: %s is a number of frames. */
    cause = g_strdup_printf(_("A stack is deeper than the limit of %s."), count);
  else
    /* Translators: %s is a size, such as "1 GiB". */
    cause = g_strdup_printf(_("The file expands to more than the memory limit of %s."), size);

  /* Translators: the first %s is a sentence that names a limit, the second an option's name. */
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT, _("%s Raise it with --%s."), cause,
              ember_limit_get_option(limit));
  return FALSE;
}
