/* What an exported picture says, keeps and gives away. */
#include "tests/cli/ember-test-shell.h"

#define OMITTED "[omitted frames]"

static void
assert_lacks(const char *text, const char *words)
{
  g_assert_null(strstr(text, words));
}

static void
expect_reopened(const char *options, const char *stacks)
{
  g_autofree char *command = g_strdup_printf(
      "emberscope export %s | emberscope export --to folded | LC_ALL=C sort", options);
  ember_test_expect(command, stacks);
}

static void
write_uneven(void)
{
  ember_test_write("u.folded", "main 10000\nmain;a 1\nmain;b;c 2\nmain;wide 60000\n"
                               "main;wide;a 30000\nmain;wide;a;d 3\n");
}

static void
test_omitted_frames(void)
{
  write_uneven();
  expect_reopened("u.folded", "main 10000\nmain;" OMITTED " 3\nmain;wide 60000\n"
                              "main;wide;a 30000\nmain;wide;a;" OMITTED " 3\n");
  expect_reopened("u.folded --factor 2", "main 20000\nmain;" OMITTED " 6\nmain;wide 120000\n"
                                         "main;wide;a 60000\nmain;wide;a;" OMITTED " 6\n");
  expect_reopened("u.folded --zoom 'main;b'", "main 10000\nmain;" OMITTED " 90004\nmain;b;c 2\n");
  expect_reopened("u.folded --image-height 145", "main 10000\nmain;" OMITTED " 90006\n");
  expect_reopened("u.folded --reverse", OMITTED " 5\n" OMITTED ";a 1\nmain 10000\n"
                                                "main;wide 60000\nmain;wide;a 30000\n");
}

static void
test_function_figures(void)
{
  write_uneven();
  ember_test_run(0, "emberscope export u.folded -o u.svg");
  const char *report = "emberscope report --json u.svg";
  ember_test_expect_json(report, "$.functions[*].name", "['wide','a','main','" OMITTED "']");
  ember_test_expect_json(report, "$.functions[*].self", "[60000,30001,10000,5]");
  ember_test_expect_json(report, "$.functions[*].total", "[90003,30004,100006,6]");
  ember_test_assert_holds(ember_test_run(0, "emberscope report u.svg"), "Note: ");

  /* Under a filter, only the frames in the picture can be counted. */
  ember_test_assert_holds(ember_test_run(0, "emberscope report --merge wide u.svg"), "≥ 30");
  ember_test_assert_holds(ember_test_run(0, "emberscope report --search '^a$' u.svg"), "at least");

  const char *whole = ember_test_run(0, "emberscope export a.folded | emberscope report");
  assert_lacks(whole, "Note: ");
  assert_lacks(whole, OMITTED);
}

static void
test_no_hidden_paths(void)
{
  ember_test_write(
      "twins.json",
      "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"shared\":{\"frames\":["
      "{\"name\":\"run\",\"file\":\"/secret/one/index.js\",\"line\":1},"
      "{\"name\":\"run\",\"file\":\"C:\\\\secret\\\\index.js\",\"line\":1},"
      "{\"name\":\"run\",\"file\":\"https://secret.example/index.js?secret\",\"line\":1}]},"
      "\"profiles\":[{\"type\":\"sampled\",\"unit\":\"none\",\"name\":\"t\",\"startValue\":0,"
      "\"endValue\":6,\"samples\":[[0],[1],[2]],\"weights\":[3,2,1]}]}");
  ember_test_run(0, "emberscope export twins.json -o twins.svg");
  assert_lacks(ember_test_run(0, "cat twins.svg"), "secret");
  ember_test_expect_json("emberscope report --json twins.svg", "$.functions[*].self", "[3,2,1]");

  ember_test_run(0, "mkdir secret1 secret2; cp p.perf secret1; cp p.perf secret2");
  ember_test_run(0, "for to in svg folded speedscope pprof; do emberscope export --group thread "
                    "--to $to secret1/p.perf secret2/p.perf | gzip -dcf; done > all");
  ember_test_run(1, "grep -q secret all");
  ember_test_run(0, "grep -q 'p.perf (2): ' all");
}

static const char *
read_subject(const char *command)
{
  g_autofree char *line =
      g_strconcat(command, " | grep 'id=\"subject\"' | sed 's/<\\/text>/|/g; s/<[^>]*>//g'", NULL);
  return ember_test_run(0, line);
}

static void
test_subject(void)
{
  g_assert_cmpstr(read_subject("emberscope export \"$PWD/a.folded\" --title T --subtitle S "
                               "--drop idle --search 'l.x' --reverse --zoom lex"),
                  ==,
                  "a.folded · metric: samples · drop: “idle” · search: “l.x” · bottom-up · "
                  "zoom: “lex”|\n");
  ember_test_assert_holds(read_subject("emberscope diff a.folded b.folded --to svg"),
                          "before: a.folded, after: b.folded");
  const char *chart =
      read_subject("emberscope export p.perf --view timeline --thread . --range :9");
  ember_test_assert_holds(chart, "range: 0.0");
  ember_test_assert_holds(chart, "threads: “.”");
  g_assert_cmpstr(read_subject("emberscope export a.folded --width 200 --drop idle"), ==,
                  "a.folded|metric: samples|drop: “idle”|\n");
}

static void
test_measure(void)
{
  ember_test_run(0, "emberscope export p.perf -o p.svg; emberscope export p.perf -o p.pb.gz");
  ember_test_run(0, "grep -q 'ember:measure=\"cpu\"' p.svg");
  ember_test_run(0, "emberscope export p.svg | grep -q 'ember:measure=\"cpu\"'");
  ember_test_run(0, "emberscope export p.pb.gz | grep -q 'ember:measure=\"cpu\"'");
}

/* Inverted, a chain of 1,000 calls has 500,500 frames. */
static void
test_inverted_chain(void)
{
  ember_test_run(0, "seq 1000 | awk '{ s = s (s ? \";f\" : \"f\") $1; print s, 1 }' > c.folded");
  ember_test_run_saying(0, "emberscope export --reverse c.folded -o c.svg", "rows do not fit");
  ember_test_run(0, "test $(grep -c '<title>f' c.svg) -lt 140000");
  ember_test_expect("emberscope export --to folded c.svg | sed 's/.*;//' | sort -u | grep -c ' 1$'",
                    "1000\n");
  ember_test_run_saying(1, "emberscope export --reverse --minwidth 0 --max-memory 10M c.folded",
                        "--max-memory");
  ember_test_run_saying(1, "emberscope report --stacks-reversed --max-memory 50M c.folded",
                        "--max-memory");
  ember_test_run(0, "emberscope export --reverse --to folded c.folded > r.folded;"
                    "emberscope export --reverse --to folded r.folded | sort > back;"
                    "sort c.folded | cmp - back");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/pictures/omitted-frames", test_omitted_frames);
  ember_test_add_shell("/pictures/function-figures", test_function_figures);
  ember_test_add_shell("/pictures/no-hidden-paths", test_no_hidden_paths);
  ember_test_add_shell("/pictures/subject", test_subject);
  ember_test_add_shell("/pictures/measure", test_measure);
  ember_test_add_shell("/pictures/inverted-chain", test_inverted_chain);
  return g_test_run();
}
