/* Past a limit, the refusal names the option that raises it, and raising it works. */
#include "tests/cli/ember-test-shell.h"
#include "tests/robust/ember-test-shapes.h"

static void
check_limit(const char *option, const char *too_low, const char *enough)
{
  g_autofree char *refused = g_strdup_printf("emberscope report in %s %s", option, too_low);
  g_autofree char *allowed = g_strdup_printf("emberscope report in %s %s --json", option, enough);
  g_assert_cmpstr(ember_test_run_saying(1, refused, option), ==, "");
  ember_test_expect_json(allowed, "$.total", "[7]");
}

static void
test_depth(void)
{
  for (const EmberTestShape *shape = ember_test_deep_shapes; shape->format; shape++) {
    g_test_message("%s", shape->format);
    ember_test_write_shape("in", shape, 100);
    check_limit("--max-depth", "100", "102");
  }
}

static void
test_nesting(void)
{
  for (guint i = 0; i < EMBER_TEST_N_NESTED_SHAPES; i++) {
    ember_test_write_shape("in", &ember_test_deep_shapes[i], 100);
    check_limit("--max-nesting", "200", "210");
  }
}

static void
test_line(void)
{
  for (const EmberTestShape *shape = ember_test_long_named_shapes; shape->format; shape++) {
    g_test_message("%s", shape->format);
    ember_test_write_shape("in", shape, 400000);
    check_limit("--max-line", "100K", "2M");
  }
}

static void
test_memory(void)
{
  ember_test_run(0, "{ yes 'a;b 0' | head -n 3000000; echo 'a;b 7'; } | gzip | gzip > in");
  check_limit("--max-memory", "1M", "1G");
}

typedef struct {
  const char *format;
  const char *start;
  const char *flood; /* a command that never ends */
  const char *option;
} Flood;

#define ONE_LINE "yes aaaaaaaaaaaaaaa | tr -d '\\n'"

/* With the default limits, the refusal comes long before the end of the input. */
static void
test_floods(void)
{
  static const Flood floods[] = {
      {"folded", "a;b 1\n", ONE_LINE, "--max-line"},
      {"trace-event", "[{\"name\":\"", ONE_LINE, "--max-line"},
      {"flamegraph-svg", "<svg><title>", ONE_LINE, "--max-line"},
      {"trace-event", "[{\"args\":", "yes [", "--max-nesting"},
      {"flamegraph-svg", "<svg>", "yes '<g>'", "--max-nesting"},
      {"bpftrace", "@[\n", "yes '    f+1'", "--max-depth"},
      {"jstack", "\"main\" #1 prio=5\n", "yes '\tat a.B.c(B.java:1)'", "--max-depth"},
      {"perf-script", "a 1 5.000001: cs:\n", "yes '\t10 f (/a)'", "--max-depth"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(floods); i++) {
    g_autofree char *command = g_strdup_printf(
        "{ cat start%zu; %s | head -c 200000000 && touch ended; } | emberscope report --format %s",
        i, floods[i].flood, floods[i].format);
    g_autofree char *name = g_strdup_printf("start%zu", i);
    g_test_message("%s", command);
    ember_test_write(name, floods[i].start);
    ember_test_run_saying(1, command, floods[i].option);
    g_assert_false(g_file_test("ended", G_FILE_TEST_EXISTS));
  }
}

static void
test_backtracking(void)
{
  static const char *const options[] = {"report --search", "report --drop", "report --thread",
                                        "export --search"};
  ember_test_write("in", "[aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! tid=1];b 1\n");
  for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autofree char *command = g_strdup_printf("emberscope %s '(a+)+$' in", options[i]);
    g_assert_cmpstr(ember_test_run_saying(1, command, "backtracks too much"), ==, "");
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/limits/depth", test_depth);
  ember_test_add_shell("/limits/nesting", test_nesting);
  ember_test_add_shell("/limits/line", test_line);
  ember_test_add_shell("/limits/memory", test_memory);
  ember_test_add_shell("/limits/floods", test_floods);
  ember_test_add_shell("/limits/backtracking", test_backtracking);
  return g_test_run();
}
