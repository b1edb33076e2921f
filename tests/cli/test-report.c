/* `emberscope report`, and the options that all commands share. */
#include "tests/cli/ember-test-shell.h"

#define JSON "emberscope report --json "

static void
test_json(void)
{
  ember_test_expect_json(JSON "a.folded", "$.format", "['folded']");
  ember_test_expect_json(JSON "a.folded", "$.total", "[100]");
  ember_test_expect_json(JSON "a.folded", "$.functions[*].name",
                         "['draw','lex','parse','idle','main']");
  ember_test_expect_json(JSON "a.folded", "$.functions[*].self", "[60,20,10,10,0]");
  ember_test_expect_json(JSON "--limit 2 a.folded", "$.functions[*].total", "[60,20]");
  ember_test_expect_json(JSON "--limit 1 a.folded", "$.functions[*].calls", "[null]");
  ember_test_expect_json(JSON "--search 'parse|lex' a.folded", "$.matched", "[30]");
  ember_test_expect_json(JSON "--search LEX a.folded", "$.matched", "[0]");
  ember_test_expect_json(JSON "--search LEX --ignore-case a.folded", "$.matched", "[20]");
  ember_test_expect_json("echo 'a;b 1.25' | " JSON, "$.total", "[1.25]");
  ember_test_expect_json(JSON "a.folded - < b.folded", "$.total", "[300]");
}

static void
test_lines(void)
{
  ember_test_write("py.folded", "run (a.py:1);walk (b.py:2);walk (b.py:2);walk (b.py:3) 6\n"
                                "run (a.py:1);walk (b.py:2);<lambda> (b.py:2) 3\n"
                                "run (a.py:1);native 1\n");
  ember_test_run(0, "mkdir src && printf 'one\\n  two\\nthree\\n' > src/b.py");
  ember_test_expect_json(JSON "--by line py.folded", "$.functions[*].file",
                         "['b.py','b.py','a.py']");
  ember_test_expect_json(JSON "--by line py.folded", "$.functions[*].name",
                         "['walk (b.py:3)','<lambda> (b.py:2)','run (a.py:1)']");
  ember_test_expect_json(JSON "--by line py.folded", "$.functions[*].line", "[3,2,1]");
  ember_test_expect_json(JSON "--by line py.folded", "$.functions[*].self", "[6,3,0]");
  ember_test_expect_json(JSON "--by line py.folded", "$.functions[*].total", "[6,9,10]");
  ember_test_expect_json(JSON "--by line --merge native py.folded", "$.functions[*].self",
                         "[6,3,1]");
  const char *text = ember_test_run(0, "emberscope report --by line --source src py.folded");
  ember_test_assert_holds(text, "│ three");
  ember_test_assert_holds(text, "without a line: 1");
  ember_test_run_saying(1, "emberscope report --by line a.folded", "which lines");
}

/* The body of `run` is included from a file that `help` is defined in. */
static void
test_included_lines(void)
{
  static const char *const inputs[] = {"i.perf", "i.pb.gz"};

  ember_test_write("i.perf",
                   "app 1/1 [000] 1.000000: 1 cycles:\n\t10 run+0x1 (/app)\n  /s/run.c:2\n\n"
                   "app 1/1 [000] 2.000000: 5 cycles:\n\t20 run+0x11 (/app)\n  /s/ops.inc:2\n\n"
                   "app 1/1 [000] 3.000000: 2 cycles:\n\t30 help+0x1 (/app)\n  /s/ops.inc:2\n\n");
  ember_test_run(0, "emberscope export -o i.pb.gz i.perf");
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autofree char *lines = g_strconcat(JSON "--metric cycles --by line ", inputs[i], NULL);
    g_autofree char *functions = g_strconcat(JSON "--metric cycles ", inputs[i], NULL);

    ember_test_expect_json(lines, "$.functions[*].file", "['/s/ops.inc','/s/run.c']");
    ember_test_expect_json(lines, "$.functions[*].self", "[7,1]");
    ember_test_expect_json(functions, "$.functions[*].self", "[6,2]");
  }
  ember_test_expect_json(JSON "--metric cycles --by line i.perf i.pb.gz", "$.functions[*].self",
                         "[14,2]");
  ember_test_run(0, "mkdir src && printf 'one\\nincluded\\n' > src/ops.inc");
  ember_test_assert_holds(ember_test_run(0, "emberscope report --by line --source src i.perf"),
                          "│ included");
}

static void
test_threads_and_ranges(void)
{
  ember_test_expect_json(JSON "p.perf", "$.threads[*].name", "['java','pool one']");
  ember_test_expect_json(JSON "--thread ^pool p.perf", "$.threads[*].total", "[200]");
  ember_test_expect_json(JSON "--thread ^pool p.perf", "$.metrics[*].total", "[1,200,1,7]");
  ember_test_expect_json(JSON "--only-thread 11 --metric cycles p.perf", "$.total", "[500]");
  ember_test_expect_json(JSON "--metric cycles --range 1:2 p.perf", "$.total", "[200]");
  ember_test_expect_json(JSON "--metric cycles --range :1 p.perf", "$.total", "[100]");
  ember_test_expect_json(JSON "--metric cycles --range 0.5: p.perf", "$.total", "[600]");
  ember_test_run_saying(1, JSON "--metric none p.perf", "cycles");
  ember_test_run_saying(1, JSON "--range 1:2 a.folded", "time");
}

static void
test_transforms(void)
{
  ember_test_write("r.folded", "a;b;a;b;c 1\nx.y.C.f;x.y.C.g;g;g;z 2\n");
  ember_test_expect_json(JSON "--merge parse --focus parse a.folded", "$.total", "[0]");
  ember_test_expect_json(JSON "--focus parse --merge parse a.folded", "$.total", "[30]");
  ember_test_expect_json(JSON "--drop 'idle|lex' a.folded", "$.total", "[70]");
  ember_test_expect(
      "emberscope export --to folded --collapse parse --focus-subtree 'main;parse' a.folded",
      "parse 30\n");
  ember_test_expect("emberscope export --to folded --collapse-recursion ^a --drop z r.folded",
                    "a;b;c 1\n");
  ember_test_expect("emberscope export --to folded --collapse-direct-recursion . "
                    "--collapse-package x.y --focus x.y r.folded",
                    "x.y;g;z 2\n");
  ember_test_expect_json(JSON "--collapse-module /bin/java --search work p.perf", "$.matched",
                         "[0]");
}

static void
test_moment(void)
{
  ember_test_expect("emberscope report --range 0.005:0.025 "
                    "\"$G_TEST_SRCDIR/data/heaptrack/bake.txt\" | grep Moment",
                    "Moment: 20 ms\n");
}

static void
test_text(void)
{
  ember_test_expect("emberscope report --drop idle --limit 2 a.folded | tail -n +3",
                    "Total: 90 samples\n"
                    "Filtered out: 10 of 100 samples (10.00%)\n"
                    "Finding: Only 90 samples\n\n"
                    "Total       %  Hotspot\n"
                    "   60  66.67%  draw\n"
                    "   20  22.22%  lex\n\n"
                    "Self       %  Total       %  Function\n"
                    "  60  66.67%     60  66.67%  draw\n"
                    "  20  22.22%     20  22.22%  lex\n"
                    "… and 2 more; --limit 0 lists all\n");
  ember_test_expect_json("emberscope report --json --own parse a.folded", "$.hotspots[*].name",
                         "['parse']");
  ember_test_expect_json("emberscope report --json --own parse a.folded", "$.hotspots[0].mostly",
                         "['lex']");
  const char *text = ember_test_run(0, "emberscope report --metric samples --search work p.perf");
  ember_test_assert_holds(text, "Matched: 1 sample (33.33%)");
  ember_test_assert_holds(text, "66.67%  java [10/11]");
  g_assert_null(strstr(text, "sys_read"));
  ember_test_assert_holds(ember_test_run(0, "emberscope report --by module p.perf"), "libc.so.6");
}

static void
test_tree(void)
{
  ember_test_expect("emberscope report --tree --min-share 30% a.folded | tail -n +5",
                    "Total        %  Self  Function\n"
                    "  100  100.00%     0  all\n"
                    "  100  100.00%     0    main\n"
                    "   60   60.00%    60      draw\n"
                    "   30   30.00%    10      parse\n"
                    "Frames below 30% are left out; see --min-share.\n");
  ember_test_expect_json(JSON "--tree --reverse --min-share 15 a.folded", "$.tree[*].name",
                         "['all','draw','main','lex','parse','main']");
  const char *deep = ember_test_run(0, "{ seq -s ';' -f f%g 20000 | tr -d '\\n'; echo ' 1'; } | "
                                       "emberscope report --tree");
  ember_test_assert_holds(deep, "[20000] f20000\n");
  g_assert_cmpuint(strlen(deep), <, 20000 * 200);
}

static void
test_warnings_and_terminal(void)
{
  ember_test_write("w.folded", "a;b\033]0;title\007 1\nthis is no stack\na;c 2\na;d 3\n");
  g_assert_null(strpbrk(
      ember_test_run_saying(0, "emberscope report w.folded", "w.folded:2: warning"), "\033\007"));
  ember_test_expect_json(JSON "w.folded", "$.warnings[*].line", "[2]");
  ember_test_run_saying(1, "emberscope report \"$(printf 'x\\033[31m')\"", "31m");
}

static void
test_names_of_files(void)
{
  ember_test_run(0, "cp a.folded ./-x && cp a.folded 火焰:图");
  ember_test_expect_json(JSON "-- -x", "$.total", "[100]");
  ember_test_expect_json("LC_ALL=C " JSON "火焰:图", "$.total", "[100]");
  ember_test_expect_json(JSON "\"file://$PWD/a.folded\"", "$.total", "[100]");
  ember_test_expect_json("echo 'a;größe 3' | LC_ALL=C " JSON "--search größe", "$.matched", "[3]");
}

static void
test_usage(void)
{
  static const char *const wrong[][2] = {
      {"--bogus", "Unknown option"},   {"--limit x", "whole number"}, {"--limit", "needs a value"},
      {"--json=1", "takes no value"},  {"--m 1", "could be any of"},  {"--search '('", "--search"},
      {"--drop '['", "--drop"},        {"--range 2", "FROM:TO"},      {"--range 2:1", "must end"},
      {"--order x", "name, heaviest"}, {"--format x", "folded"},      {"--max-depth 1Q", "K, M, G"},
      {"--min-share 101", "0 to 100"}, {"- -", "only once"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++) {
    g_autofree char *command = g_strconcat("emberscope report a.folded ", wrong[i][0], NULL);
    g_assert_cmpstr(ember_test_run_saying(2, command, wrong[i][1]), ==, "");
  }
  ember_test_assert_holds(ember_test_run(0, "emberscope --help"), "thumbnail");
  ember_test_assert_holds(ember_test_run(0, "emberscope help diff"), "--fail-above");
  ember_test_assert_holds(ember_test_run(0, "emberscope export -h"), "--nameattr");
  g_assert_true(g_str_has_prefix(ember_test_run(0, "emberscope --version"), "emberscope "));
}

static void
test_loading(void)
{
  ember_test_run_saying(1, "emberscope report --max-depth 2 a.folded", "--max-depth");
  ember_test_expect_json(JSON "--max-depth 1k --max-memory 1.5GiB --jobs 1 a.folded", "$.total",
                         "[100]");
  ember_test_expect_json(JSON "--stacks-reversed --limit 1 a.folded", "$.functions[*].name",
                         "['main']");
  ember_test_run_saying(1, "emberscope report --format pprof a.folded", "a.folded");
}

static void
test_tiny_weights(void)
{
  ember_test_write("t.folded", "main;2e-1.0 3e-10\n");
  ember_test_assert_holds(ember_test_run(0, "emberscope report --json t.folded"),
                          "\"2e-1.0\",\"module\":null,\"self\":3e-10,");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/report/json", test_json);
  ember_test_add_shell("/report/lines", test_lines);
  ember_test_add_shell("/report/included-lines", test_included_lines);
  ember_test_add_shell("/report/threads-and-ranges", test_threads_and_ranges);
  ember_test_add_shell("/report/transforms", test_transforms);
  ember_test_add_shell("/report/text", test_text);
  ember_test_add_shell("/report/moment", test_moment);
  ember_test_add_shell("/report/tree", test_tree);
  ember_test_add_shell("/report/warnings-and-terminal", test_warnings_and_terminal);
  ember_test_add_shell("/report/names-of-files", test_names_of_files);
  ember_test_add_shell("/report/usage", test_usage);
  ember_test_add_shell("/report/loading", test_loading);
  ember_test_add_shell("/report/tiny-weights", test_tiny_weights);
  return g_test_run();
}
