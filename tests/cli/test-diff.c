/* `emberscope diff`. */
#include "tests/cli/ember-test-shell.h"

#define JSON "emberscope diff --json "

static void
test_json(void)
{
  ember_test_expect_json(JSON "a.folded b.folded", "$.total", "[{'before':100,'after':200}]");
  ember_test_expect_json(JSON "--normalize a.folded b.folded", "$.functions[0].name", "['lex']");
  ember_test_expect_json(JSON "--normalize a.folded b.folded", "$.functions[1].before",
                         "[{'self':10,'total':30}]");
  ember_test_expect_json(JSON "--normalize a.folded b.folded", "$.functions[1].after",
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
test_small_means(void)
{
  ember_test_write("one", "main;work 1000\nmain;rare 1\n");
  ember_test_write("none", "main;work 1000\n");
  ember_test_write("many", "main;work 1000\nmain;rare 100\n");
  ember_test_run(0, "emberscope diff one none none none --after many many many many |"
                    "grep -F 'rare: 0.25 → 100, +39,900%'");
}

static void
write_runs(void)
{
  ember_test_write("old", "main;draw 6000\nmain;idle 1000\nmain;parse 1000\nmain;parse;lex 2000\n");
  ember_test_write("slow",
                   "main;draw 6000\nmain;idle 1000\nmain;parse 1010\nmain;parse;lex 4000\n");
  ember_test_write("long",
                   "main;draw 18000\nmain;idle 3000\nmain;parse 3000\nmain;parse;lex 12000\n");
  ember_test_write("even",
                   "main;draw 9000\nmain;idle 1500\nmain;parse 1500\nmain;parse;lex 3000\n");
}

static void
test_table(void)
{
  write_runs();
  ember_test_expect(
      "emberscope diff old slow | tr -s ' '",
      "samples: 10,000 → 12,010, +20%. 1 function is slower.\n"
      " lex: 2,000 → 4,000, +100% (+20% of the whole)\n"
      "Weights are compared as they are. Noise is judged by the number of samples.\n\n"
      "Total before after change Self before after change Regressions\n"
      " 3,000 5,010 +20.10 1,000 1,010 +0.10~ parse\n"
      " 10,000 12,010 +20.10 0 0 0.00 main\n"
      " 2,000 4,000 +20.00 2,000 4,000 +20.00 lex\n\n"
      "Changes are in percent of the total before; ~ marks one that is within noise.\n");
  g_assert_null(strstr(ember_test_run(0, "emberscope diff --rank self old slow"), "parse"));
  g_assert_true(
      g_str_has_prefix(ember_test_run(0, "emberscope diff old even"),
                       "samples: 10,000 → 15,000, +50%. Everything is 1.50 times as much: "
                       "a longer recording, or an even slowdown.\n"));
  ember_test_assert_holds(
      ember_test_run(0, "emberscope diff --metric cycles --baseline-range :1 --range 1: p.perf"),
      "cycles: 100 → 600");
}

static void
test_verdicts(void)
{
  write_runs();
  ember_test_expect_json(JSON "old long", "$.functions[*].verdict",
                         "['slower','slower','slower','same','same']");
  ember_test_run(0, JSON "old long | grep -E '\"factor\":(3\\.0|2\\.99999)'");
  ember_test_assert_holds(
      ember_test_run(0, "sed s/main/start/ old | emberscope diff --fail-above 1 old -"),
      "Work moved between callers");
  ember_test_expect_json(JSON "old slow", "$.functions[2].change", "[20.0]");
  ember_test_expect_json(JSON "old old old --after slow slow", "$.total.*", "[30000,24020]");
  ember_test_expect_json(JSON "old old old --after slow slow", "$.noise_test", "['runs']");
}

static void
test_no_change_across_formats(void)
{
  ember_test_run(0, "for to in svg folded pprof speedscope; do emberscope export --to $to p.perf | "
                    "emberscope diff - p.perf | tee /dev/stderr | grep -q 'Nothing is slower or "
                    "faster' || exit 1; done");
}

static void
test_picture_that_omits_frames(void)
{
  ember_test_run(0, "(echo 'main;hot 9000000'; echo 'main;cold 900'; seq -f 'main;hot;f%g 500' 300;"
                    " seq -f 'main;g%g;cold 100' 300) > wide; emberscope export wide -o wide.svg");
  ember_test_run(0, "emberscope report wide.svg | grep 'omitted frames'");
  ember_test_assert_holds(ember_test_run(0, "emberscope diff --fail-above 0 wide wide.svg"),
                          "Nothing is slower or faster");
  ember_test_assert_holds(ember_test_run(0, "emberscope diff --fail-above 0 wide.svg wide"),
                          "Nothing is slower or faster");
}

static void
test_threshold(void)
{
  write_runs();
  ember_test_run_saying(3, "emberscope diff --fail-above 19.9 old slow", "lex is slower");
  ember_test_run_saying(3, "emberscope diff --fail-above 5 old long", "lex is slower");
  ember_test_run_saying(3, "emberscope diff --fail-above 5 --focus lex old slow", "lex is slower");
  ember_test_run(1, "emberscope diff --fail-above 5 old slow 2>&1 >/dev/null | grep main");
  ember_test_run(0, "emberscope diff --fail-above 20% old slow");
  ember_test_run(0, "emberscope diff --fail-above 0 old old");
  ember_test_run(0, "emberscope diff --fail-above 1 slow old");
  ember_test_run_saying(3, "emberscope diff --fail-above 5 old even",
                        "--normalize compares shares");
  ember_test_run(0, "emberscope diff --fail-above 1 --normalize old even");
  ember_test_run(0, "emberscope diff --fail-above 1 even old");
  ember_test_run(0, "emberscope diff --fail-above 1 old --after old old old");
  ember_test_run_saying(3, "emberscope diff --absolute --fail-above 49 old even", "Together");
  ember_test_run_saying(1, "emberscope diff --fail-above 5 --focus nosuch old slow",
                        "leave nothing");
  ember_test_run_saying(1, "emberscope diff --baseline-range 90:99 --range 0:9 p.perf",
                        "leave nothing");
}

static void
test_picture(void)
{
  ember_test_assert_holds(
      ember_test_run(0, "emberscope diff --normalize a.folded b.folded -o d.svg"), "100 → 200");
  ember_test_run(0, "grep -F '<title>parse (100 samples, 50.00%; +20.00%)' d.svg");
  ember_test_assert_holds(
      ember_test_run(0, "emberscope diff --normalize a.folded b.folded --to svg --widths both"),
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
  ember_test_run_saying(2, "emberscope diff a.folded b.folded --after", "two profiles");
  ember_test_run_saying(2, JSON "--to svg a.folded b.folded", "-o");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/diff/json", test_json);
  ember_test_add_shell("/diff/table", test_table);
  ember_test_add_shell("/diff/verdicts", test_verdicts);
  ember_test_add_shell("/diff/no-change-across-formats", test_no_change_across_formats);
  ember_test_add_shell("/diff/omitted-frames", test_picture_that_omits_frames);
  ember_test_add_shell("/diff/small-means", test_small_means);
  ember_test_add_shell("/diff/threshold", test_threshold);
  ember_test_add_shell("/diff/picture", test_picture);
  ember_test_add_shell("/diff/refusals", test_refusals);
  return g_test_run();
}
