/* `emberscope diff`. */
#include "tests/cli/ember-test-shell.h"

#define JSON "emberscope diff --json "

static void
test_json(void)
{
  ember_test_expect_json(JSON "a.folded b.folded", "$.total", "[{'before':100,'after':200}]");
  ember_test_expect_json(JSON "a.folded b.folded", "$.functions[0].name", "['lex']");
  ember_test_expect_json(JSON "a.folded b.folded", "$.functions[1].before",
                         "[{'self':10,'total':30}]");
  ember_test_expect_json(JSON "a.folded b.folded", "$.functions[1].after",
                         "[{'self':20,'total':100}]");
  ember_test_expect_json(JSON "--absolute --limit 1 a.folded b.folded", "$.functions[*].name",
                         "['main','idle']");
  ember_test_expect_json(JSON "--drop draw a.folded b.folded", "$.total.*", "[40,100]");
  ember_test_expect_json(JSON "--baseline a.folded --baseline b.folded a.folded", "$.total.*",
                         "[300,100]");
  ember_test_expect_json(JSON "--metric cycles --baseline-range :1 --range 1: p.perf", "$.total.*",
                         "[100,600]");
  ember_test_expect_json("printf 'a;b 1 2\\na;c 3 4\\n' | " JSON, "$.total.*", "[4,6]");
}

static void
test_table(void)
{
  ember_test_expect("emberscope diff a.folded b.folded | tr -s ' '",
                    "Before: 100 samples\nAfter: 200 samples\n\n"
                    "Total before after change Self before after change Regressions\n"
                    " 20 80 +20.00 20 80 +20.00 lex\n"
                    " 30 100 +20.00 10 20 0.00 parse\n\n"
                    "Total before after change Self before after change Improvements\n"
                    " 10 0 -10.00 10 0 -10.00 idle\n"
                    " 60 100 -10.00~ 60 100 -10.00~ draw\n\n"
                    "Changes are in percentage points of each profile’s own total.\n"
                    "~ marks a change that is within sampling noise.\n");
  g_assert_null(
      strstr(ember_test_run(0, "emberscope diff --rank self a.folded b.folded"), "parse"));
}

static void
test_no_change_across_formats(void)
{
  ember_test_run(
      0,
      "for to in svg folded pprof speedscope; do emberscope export --to $to p.perf | "
      "emberscope diff - p.perf | tee /dev/stderr | grep -q 'No function changed' || exit 1; done");
}

static void
test_threshold(void)
{
  ember_test_run_saying(3, "emberscope diff --fail-above 19.9 a.folded b.folded", "grew by 20.00");
  ember_test_run(0, "emberscope diff --fail-above 20% a.folded b.folded");
  ember_test_run(0, "emberscope diff --fail-above 0 a.folded a.folded");
  ember_test_run_saying(3, "emberscope diff --absolute --fail-above 99 a.folded b.folded", "main");
}

static void
test_picture(void)
{
  ember_test_assert_holds(ember_test_run(0, "emberscope diff a.folded b.folded -o d.svg"),
                          "Regressions");
  ember_test_run(0, "grep -F '<title>parse (100 samples, 50.00%; +20.00%)' d.svg");
  ember_test_assert_holds(
      ember_test_run(0, "emberscope diff a.folded b.folded --to svg --widths both"),
      "<title>idle (0 samples, 0.00%; -10.00%)");
  ember_test_assert_holds(
      ember_test_run(0, "emberscope diff a.folded b.folded -o - --color-by self"),
      "<title>main (200 samples, 100.00%; 0.00%)");
  ember_test_expect("emberscope diff a.folded b.folded --to folded",
                    "main;draw 60 100\nmain;idle 10 0\nmain;parse 10 20\nmain;parse;lex 20 80\n");
}

static void
test_refusals(void)
{
  ember_test_write("t.json",
                   "[{\"ph\":\"X\",\"name\":\"f\",\"ts\":0,\"dur\":5,\"pid\":1,\"tid\":1}]");
  ember_test_run_saying(1, "emberscope diff a.folded t.json", "samples");
  ember_test_run_saying(1, "emberscope diff a.folded b.folded -o d.pb.gz", "two counts");
  ember_test_run_saying(1, "emberscope diff a.folded b.folded -o a.folded", "is the input");
  ember_test_run_saying(2, "emberscope diff a.folded", "nothing to compare");
  ember_test_run_saying(2, "emberscope diff a.folded a.folded a.folded", "two profiles");
  ember_test_run_saying(2, JSON "--to svg a.folded b.folded", "-o");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/diff/json", test_json);
  ember_test_add_shell("/diff/table", test_table);
  ember_test_add_shell("/diff/no-change-across-formats", test_no_change_across_formats);
  ember_test_add_shell("/diff/threshold", test_threshold);
  ember_test_add_shell("/diff/picture", test_picture);
  ember_test_add_shell("/diff/refusals", test_refusals);
  return g_test_run();
}
