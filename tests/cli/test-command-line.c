/* "Copy as Command": a shell that runs the line gets the bytes that the window would write. */
#include "app/export/ember-export.h"
#include "app/options/ember-arguments.h"
#include "app/options/ember-command-line.h"
#include "model/combine/ember-combine.h"
#include "tests/cli/ember-test-fields.h"
#include "tests/cli/ember-test-shell.h"
#include "tests/support/ember-test-profiles.h"

static void
assert_reproduces(const char *name, const char *baseline_name, EmberExportOptions *options)
{
  const EmberQuery *query = options->state.query;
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

  g_autoptr(EmberSource) source = ember_source_new_for_files(&file, 1, NULL);
  g_ptr_array_set_size(options->state.baseline, 0);
  if (baseline)
    g_ptr_array_add(options->state.baseline, g_strdup(baseline_name));
  g_free(options->output);
  options->output = g_strdup("-out");
  g_autofree char *line = ember_command_line_for_export(source, options, tree->baseline != NULL);
  g_test_message("%s", line);
  g_assert_null(strpbrk(line, "\033\n"));
  ember_test_run(0, line);
  ember_test_run(0, "diff expected ./-out >&2");
}

static void
test_awkward_names(void)
{
  const char *file = "-it's $(a)\n\033.txt";
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  EmberQuery *query = options->state.query;
  ember_test_write(file, "main;`a` '$b';c\\d;e[] 5\nmain;`a` '$b';f(*) 3\nmain;-g 2\nmain;h 1\n");
  ember_query_add_transform(query, EMBER_TRANSFORM_MERGE, "f(*)", TRUE);
  ember_query_add_transform(query, EMBER_TRANSFORM_DROP, "-g", FALSE);
  options->state.zoom = g_strsplit("main;`a` '$b';c\\d", ";", -1);
  options->state.search = g_strdup("E\\[");
  options->state.ignores_case = TRUE;
  options->title = g_strdup("\"!!\" & more");
  assert_reproduces(file, NULL, options);
}

static void
test_whole_view(void)
{
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  EmberQuery *query = options->state.query;
  query->metric = g_strdup("cycles");
  g_ptr_array_add(query->thread_labels, g_strdup("pool one [10/12]"));
  g_ptr_array_add(query->thread_patterns, g_strdup("^j"));
  query->range = (EmberRange){TRUE, 1, 2000000001};
  query->grouping = EMBER_GROUP_THREAD;
  query->inverted = TRUE;
  query->order = EMBER_ORDER_HEAVIEST;
  options->state.viewport = (EmberViewport){1.0 / 3, 0.9};
  options->state.style.icicle = TRUE;
  options->state.style.colors = EMBER_COLORS_HOT;
  ember_style_set_font_size(&options->state.style, 14.5);
  options->width = 777;
  assert_reproduces("p.perf", NULL, options);
}

static void
test_comparisons(void)
{
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  EmberQuery *query = options->state.query;
  query->widths = EMBER_WIDTHS_BOTH;
  ember_test_write("d.folded", "main;a 10 40\nmain;b 40 60\n");
  assert_reproduces("d.folded", NULL, options);
  query->scaling = EMBER_SCALING_ABSOLUTE;
  options->state.style.diff_by_self = options->state.style.dark = TRUE;
  assert_reproduces("b.folded", "a.folded", options);
  query->baseline_range = (EmberRange){TRUE, 0, 1000};
  assert_reproduces("p.perf", NULL, options);
}

static void
test_defaults_are_left_out(void)
{
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(GFile) file = g_file_new_for_path("/data/perf.txt");
  EmberSourceOptions loading = ember_source_options_default();
  loading.load.stacks_reversed = TRUE;
  g_autoptr(EmberSource) source = ember_source_new_for_files(&file, 1, &loading);
  g_autofree char *line = ember_command_line_for_export(source, options, FALSE);
  g_assert_cmpstr(line, ==, "emberscope export /data/perf.txt --stacks-reversed -o flamegraph.svg");
}

static void
assert_round_trip(const EmberViewState *state)
{
  g_autoptr(GFile) file = g_file_new_for_path("/a");
  g_autoptr(EmberSource) source = ember_source_new_for_files(&file, 1, NULL);
  g_autofree char *line = ember_command_line_for_window(source, state);
  g_auto(EmberViewState) read = {0};
  g_auto(EmberViewState) copy = {0};
  g_auto(GStrv) words = NULL;
  EmberArguments arguments;

  g_test_message("%s", line);
  ember_view_state_init(&read);
  g_assert_false(ember_view_state_equal(&read, state));
  /* As the window starts. */
  read.style.compact = TRUE;
  read.style.colors = EMBER_COLORS_AUTO;
  ember_arguments_init(&arguments, NULL);
  ember_arguments_add_fields(&arguments, "view", "", ember_view_state_fields, EMBER_FIELD_ALL,
                             &read);
  g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
  g_assert_true(ember_arguments_parse(&arguments, words + 1, NULL));
  ember_arguments_clear(&arguments);
  ember_view_state_copy(&copy, &read);
  ember_view_state_clear(&read);
  g_assert_true(ember_view_state_equal(&copy, state));
  g_assert_true(ember_query_equal(copy.query, state->query));
}

/* Each alone, and all together with the transforms in the opposite order to the table's. */
static void
test_every_field(void)
{
  g_auto(EmberViewState) all = {0};
  const EmberField *field = ember_view_state_fields;

  ember_view_state_init(&all);
  for (; field->name; field++) {
    g_auto(EmberViewState) state = {0};
    if (field->flags & EMBER_STATE_NOTES)
      continue;
    ember_view_state_init(&state);
    g_assert_true(ember_field_read(field, &state, ember_test_get_sample(field), NULL));
    assert_round_trip(&state);
  }
  while (field-- > ember_view_state_fields)
    if (!(field->flags & EMBER_STATE_NOTES))
      g_assert_true(ember_field_read(field, &all, ember_test_get_sample(field), NULL));
  assert_round_trip(&all);
}

static void
test_abbreviations_and_refusals(void)
{
  ember_test_run(0, "emberscope report a.folded --l 1 --d x --w both --baseline-r=1: --help");
  ember_test_run(0, "emberscope collapse p.perf --e cycles");
  ember_test_run_saying(2, "emberscope report a.folded --m x", "could be any of");
  ember_test_run_saying(2, "emberscope report a.folded --where class", "KEY=VALUE");
  ember_test_run_saying(2, "emberscope report a.folded --lasting 1:", "--during");
  ember_test_run_saying(2, "emberscope export a.folded --view functions", "Only the window");
}

static void
test_stems(void)
{
  static const char *const cases[][2] = {
      {"run-1.4.folded", "run-1.4"},
      {"cpu.pb.gz", "cpu"},
      {"app.before.jfr", "app.before"},
      {"callgrind.out.1234", "callgrind.out.1234"},
      {"perf.data", "perf"},
      {"a.perf.data", "a"},
      {"a.speedscope.json", "a"},
      {"heaptrack.app.77.zst", "heaptrack.app.77"},
      {"stacks", "stacks"},
      {".hidden", "profile"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GFile) file = g_file_new_for_path(cases[i][0]);
    g_autoptr(EmberSource) source = ember_source_new_for_files(&file, 1, NULL);
    g_autofree char *stem = ember_source_dup_stem(source);

    g_assert_cmpstr(stem, ==, cases[i][1]);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/command-line/awkward-names", test_awkward_names);
  ember_test_add_shell("/command-line/whole-view", test_whole_view);
  ember_test_add_shell("/command-line/comparisons", test_comparisons);
  g_test_add_func("/command-line/defaults-are-left-out", test_defaults_are_left_out);
  g_test_add_func("/command-line/every-field", test_every_field);
  ember_test_add_shell("/command-line/abbreviations-and-refusals", test_abbreviations_and_refusals);
  g_test_add_func("/command-line/stems", test_stems);
  return g_test_run();
}
