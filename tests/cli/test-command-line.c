/* "Copy as Command": a shell that runs the line gets the bytes that the window would write. */
#include "app/export/ember-export.h"
#include "app/options/ember-command-line.h"
#include "model/combine/ember-combine.h"
#include "tests/cli/ember-test-shell.h"
#include "tests/support/ember-test-profiles.h"

static void
assert_reproduces(const char *name, const char *baseline_name, const EmberQuery *query,
                  EmberExportOptions *options)
{
  g_autoptr(GFile) file = g_file_new_for_path(name);
  g_autoptr(GFile) baseline = baseline_name ? g_file_new_for_path(baseline_name) : NULL;
  g_autoptr(EmberProfile) after = ember_load_file(file, NULL, NULL, NULL);
  g_autoptr(EmberProfile) before = baseline ? ember_load_file(baseline, NULL, NULL, NULL) : NULL;
  g_autoptr(EmberProfile) joined =
      before ? ember_profile_compare(before, after, NULL, query->grouping, NULL, NULL) : NULL;
  g_autoptr(EmberCallTree) tree = ember_test_tree(joined ? joined : after, query);
  g_autoptr(GFile) expected = g_file_new_for_path("expected");
  g_free(options->source_name);
  g_free(options->baseline_name);
  options->source_name = ember_export_name_files(&file, 1);
  options->baseline_name = baseline ? ember_export_name_files(&baseline, 1) : NULL;
  g_assert_true(ember_export_to_file(tree, options, expected, NULL, NULL, NULL));

  g_autofree char *line = ember_command_line_to_string(&(EmberCommandLine){
      &file, 1, &baseline, baseline != NULL, tree->baseline != NULL, NULL, query, options, "-out"});
  g_test_message("%s", line);
  g_assert_null(strpbrk(line, "\033\n"));
  ember_test_run(0, line);
  ember_test_run(0, "diff expected ./-out >&2");
}

static void
test_awkward_names(void)
{
  const char *file = "-it's $(a)\n\033.txt";
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  ember_test_write(file, "main;`a` '$b';c\\d;e[] 5\nmain;`a` '$b';f(*) 3\nmain;-g 2\nmain;h 1\n");
  ember_query_add_transform(query, EMBER_TRANSFORM_MERGE, "f(*)", TRUE);
  ember_query_add_transform(query, EMBER_TRANSFORM_DROP, "-g", FALSE);
  options->zoom = g_strsplit("main;`a` '$b';c\\d", ";", -1);
  options->search = g_strdup("E[");
  options->title = g_strdup("\"!!\" & more");
  assert_reproduces(file, NULL, query, options);
}

static void
test_whole_view(void)
{
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  query->metric = g_strdup("cycles");
  g_ptr_array_add(query->thread_labels, g_strdup("pool one [10/12]"));
  g_ptr_array_add(query->thread_patterns, g_strdup("^j"));
  query->range = (EmberRange){TRUE, 1, 2000000001};
  query->grouping = EMBER_GROUP_THREAD;
  query->inverted = TRUE;
  query->order = EMBER_ORDER_HEAVIEST;
  options->viewport = (EmberViewport){1.0 / 3, 0.9};
  options->style.icicle = TRUE;
  options->style.colors = EMBER_COLORS_HOT;
  ember_style_set_font_size(&options->style, 14.5);
  options->width = 777;
  options->min_width = 1;
  options->min_width_is_percent = TRUE;
  assert_reproduces("p.perf", NULL, query, options);
}

static void
test_comparisons(void)
{
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  query->widths = EMBER_WIDTHS_BOTH;
  ember_test_write("d.folded", "main;a 10 40\nmain;b 40 60\n");
  assert_reproduces("d.folded", NULL, query, options);
  query->scaling = EMBER_SCALING_ABSOLUTE;
  options->style.diff_by_self = options->style.dark = TRUE;
  assert_reproduces("b.folded", "a.folded", query, options);
  query->baseline_range = (EmberRange){TRUE, 0, 1000};
  assert_reproduces("p.perf", NULL, query, options);
}

static void
test_defaults_are_left_out(void)
{
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(GFile) file = g_file_new_for_path("/data/perf.txt");
  EmberLoadOptions load = {.stacks_reversed = TRUE};
  g_autofree char *line = ember_command_line_to_string(
      &(EmberCommandLine){&file, 1, .load = &load, .query = query, .options = options});
  g_assert_cmpstr(line, ==, "emberscope export /data/perf.txt --stacks-reversed -o flamegraph.svg");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/command-line/awkward-names", test_awkward_names);
  ember_test_add_shell("/command-line/whole-view", test_whole_view);
  ember_test_add_shell("/command-line/comparisons", test_comparisons);
  g_test_add_func("/command-line/defaults-are-left-out", test_defaults_are_left_out);
  return g_test_run();
}
