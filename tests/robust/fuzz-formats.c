/* The libFuzzer target, built and run by build-aux/fuzz. EMBER_FUZZ_FORMAT names the format to
 * force, or a kind of file that recordings name; without it, the format is detected. With
 * EMBER_FUZZ_LIST set, it lists them all, each with "binary" or "text". */
#include "parsers/ember-format.h"
#include "tests/robust/ember-companions.h"
#include "tests/robust/ember-exercise.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static const char *format;
static const EmberCompanion *companion;

int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
  if (g_getenv("EMBER_FUZZ_LIST")) {
    for (const EmberFormat *const *each = ember_registry_list(); *each; each++)
      g_print("%s %s\n", (*each)->id, (*each)->is_binary ? "binary" : "text");
    for (const EmberCompanion *each = ember_companions; each->id; each++)
      g_print("%s %s\n", each->id, each->is_binary ? "binary" : "text");
    exit(0);
  }
  g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  format = g_getenv("EMBER_FUZZ_FORMAT");
  for (const EmberCompanion *each = ember_companions; each->id; each++)
    companion = g_strcmp0(each->id, format) == 0 ? each : companion;
  if (format && !companion && !ember_registry_find(format))
    g_error("There is no format %s", format);
  return 0;
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
  EmberText content = {(const char *)data, size};

  if (companion)
    companion->exercise(content);
  else
    ember_exercise(format, content);
  return 0;
}
