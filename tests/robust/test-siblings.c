/* A million siblings open and export. Apart from the other extremes, so as to run beside them. */
#include "app/export/ember-export.h"
#include "tests/cli/ember-test-shell.h"
#include "tests/robust/ember-test-shapes.h"
#include "tests/support/ember-test-formats.h"

#define N_SIBLINGS 1000000

/* Loaded once, for that is most of the work. */
static void
test_siblings(void)
{
  g_autoptr(GFile) file = g_file_new_for_path("in");
  ember_test_write_shape("in", &(EmberTestShape){"folded", {"", "main;f$ 1\n"}}, N_SIBLINGS);
  g_autoptr(EmberProfile) profile = ember_load_file(file, NULL, NULL, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_assert_cmpint(ember_call_tree_get_total(tree), ==, N_SIBLINGS);

  for (options->format = 0; options->format < EMBER_N_EXPORT_FORMATS; options->format++) {
    g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
    g_assert_true(ember_export_to_stream(tree, options, stream, NULL, NULL, NULL));
    gsize size = g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(stream));
    /* A picture costs what its pixels do, and data holds every frame. */
    if (ember_export_format_get_info(options->format)->is_picture)
      g_assert_cmpuint(size, <, N_SIBLINGS / 10);
    else
      g_assert_cmpuint(size, >, N_SIBLINGS);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/siblings/exports", test_siblings);
  return g_test_run();
}
