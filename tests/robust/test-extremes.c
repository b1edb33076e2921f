/* Below the limits, the deepest, busiest and longest profiles open, draw and export. At these sizes
 * recursion overflows the stack, and a cost beyond linear outlasts the test. */
#include "tests/cli/ember-test-shell.h"
#include "tests/robust/ember-test-shapes.h"

#define DEPTH 100000
#define N_THREADS 10000
#define NAME_LENGTH (1 << 20)

#define REPORT "emberscope report --json --limit 1 "

static void
expect_total(const char *command, guint total)
{
  g_autofree char *expected = g_strdup_printf("[%u]", total);
  ember_test_expect_json(command, "$.total", expected);
}

/* Writes the file `in`. */
static void
open_shape(const EmberTestShape *shape, guint count, guint total)
{
  ember_test_write_shape("in", shape, count);
  g_test_message("%s", shape->format);
  ember_test_run(0, REPORT "in > report");
  g_autoptr(JsonParser) parser = json_parser_new();
  g_assert_true(json_parser_load_from_file(parser, "report", NULL));
  JsonObject *report = json_node_get_object(json_parser_get_root(parser));
  g_assert_cmpstr(json_object_get_string_member(report, "format"), ==, shape->format);
  g_assert_cmpint(json_object_get_int_member(report, "total"), ==, total);
  g_assert_cmpuint(json_array_get_length(json_object_get_array_member(report, "warnings")), ==, 0);
}

static void
export_every_way(guint total)
{
  ember_test_expect("emberscope export in -o out.png && tail -c 8 out.png | head -c 4", "IEND");
  ember_test_expect("emberscope export in -o out.pdf && tail -1 out.pdf", "%%EOF\n");
  ember_test_expect("emberscope export in --reverse -o out.svg && tail -1 out.svg", "</svg>\n");
  expect_total("emberscope export in | " REPORT, total);
  expect_total("emberscope export in --to folded | " REPORT, total);
  expect_total("emberscope export in --to pprof | " REPORT, total);
  expect_total("emberscope export in --to speedscope | " REPORT, total);
}

static void
test_deep_formats(void)
{
  for (const EmberTestShape *shape = ember_test_deep_shapes; shape->format; shape++)
    open_shape(shape, DEPTH, 7);
}

/* Its one line is longer than all that detection looks at. */
static void
test_deep_with_long_names(void)
{
  open_shape(
      &(EmberTestShape){"folded",
                        {"", "org/example/compiler/syntax/ExpressionVisitor.visit;", "f 7\n"}},
      DEPTH, 7);
}

static void
test_deep_exports(void)
{
  open_shape(&(EmberTestShape){"folded", {"", "f$;", "leaf 7\n"}}, DEPTH, 7);
  export_every_way(7);
  ember_test_run(0, "emberscope export in --to pprof | emberscope collapse | cmp - in");
  ember_test_run(0, "emberscope report --tree in > out && emberscope diff in in -o out.svg");
}

static void
test_threads(void)
{
  for (const EmberTestShape *shape = ember_test_threaded_shapes; shape->format; shape++) {
    open_shape(shape, N_THREADS, N_THREADS);
    expect_total(REPORT "in --only-thread 9999", 1);
  }
  open_shape(&ember_test_threaded_shapes[0], N_THREADS, N_THREADS);
  export_every_way(N_THREADS);
  ember_test_expect("emberscope export in --view timeline -o out.svg && tail -1 out.svg",
                    "</svg>\n");
}

static void
test_long_names(void)
{
  for (const EmberTestShape *shape = ember_test_long_named_shapes; shape->format; shape++) {
    open_shape(shape, NAME_LENGTH, 7);
    ember_test_run(0, "test $(wc -c < report) -gt 1048576 && emberscope export in -o out.png");
  }
  open_shape(&ember_test_long_named_shapes[0], NAME_LENGTH, 7);
  export_every_way(7);
  ember_test_run(0, "emberscope export in --to pprof | emberscope collapse | cmp - in");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/extremes/deep-formats", test_deep_formats);
  ember_test_add_shell("/extremes/deep-with-long-names", test_deep_with_long_names);
  ember_test_add_shell("/extremes/deep-exports", test_deep_exports);
  ember_test_add_shell("/extremes/threads", test_threads);
  ember_test_add_shell("/extremes/long-names", test_long_names);
  return g_test_run();
}
