/* The list of formats, which the build takes from formats/meson.build. */
#include "parsers/ember-format-list.h"
#include "parsers/ember-format.h"

#define DECLARE(format) extern const EmberFormat format;
EMBER_FORMATS(DECLARE)

#define ADDRESS(format) &(format),
static const EmberFormat *const formats[] = {EMBER_FORMATS(ADDRESS) NULL};

const EmberFormat *const *
ember_registry_list(void)
{
  return formats;
}

const EmberFormat *
ember_registry_find(const char *id)
{
  /* "perf.data" is also found as "perf-data". */
  g_autofree char *dotted = g_strdelimit(g_strdup(id), "-", '.');

  for (const EmberFormat *const *format = formats; *format; format++) {
    if (g_str_equal((*format)->id, id) || g_str_equal((*format)->id, dotted))
      return *format;
  }
  return NULL;
}
