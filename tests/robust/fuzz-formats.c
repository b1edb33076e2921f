/* The libFuzzer target, built and run by build-aux/fuzz. EMBER_FUZZ_FORMAT names the format to
 * force; without it, the format is detected. With EMBER_FUZZ_LIST set, it lists the formats,
 * each with "binary" or "text". */
#include "parsers/ember-format.h"
#include "tests/robust/ember-exercise.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static const char *format;

int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
  if (g_getenv("EMBER_FUZZ_LIST")) {
    for (const EmberFormat *const *each = ember_registry_list(); *each; each++)
      g_print("%s %s\n", (*each)->id, (*each)->is_binary ? "binary" : "text");
    exit(0);
  }
  g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  format = g_getenv("EMBER_FUZZ_FORMAT");
  if (format && !ember_registry_find(format))
    g_error("There is no format %s", format);
  return 0;
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
  ember_exercise(format, (EmberText){(const char *)data, size});
  return 0;
}
