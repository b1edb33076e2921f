/* Which frames carry a note, as `report` tells it. */
#include "tests/cli/ember-test-shell.h"

static void
expect_total(const char *options, const char *total)
{
  g_autofree char *command = g_strconcat("emberscope report --json ", options, NULL);

  ember_test_expect_json(command, "$.frame_notes[*].total", total);
}

static void
test_frames(void)
{
  ember_test_write("n.folded", "main;a;f 1\nmain;a;b;f 2\nmain;c;f 4\nmain;c;f;f 8\nmain;f 16\n");
  expect_total("n.folded --frame-note 'main;a;f=x'", "[1]");
  expect_total("n.folded --frame-note 'f=x'", "[31]");
  expect_total("n.folded --frame-note 'main;c;f=x' --reverse", "[12]");
  /* It follows its frame through a transform, and does not pass to another when that is gone. */
  expect_total("n.folded --frame-note 'main;a;b;f=x' --focus '^b$'", "[2]");
  expect_total("n.folded --frame-note 'main;a;b;f=x' --drop '^b$'", "[null]");
  expect_total("n.folded --frame-note 'main;gone;f=x'", "[null]");
  /* As written under a focus on b. */
  expect_total("n.folded --frame-note 'b;f=x'", "[2]");
}

#define LAMBDA(number) "App$$Lambda$" #number "/0x00007f3ff400b8" #number ".run"
#define ANY_LAMBDA "App$$Lambda….run"

static void
test_numbered_names(void)
{
  ember_test_write("run.folded", "main;" LAMBDA(11) ";f 1\nmain;" LAMBDA(12) ";f 2\nmain;f 4\n");
  ember_test_write("compared.folded", "main;" ANY_LAMBDA ";f 3\nmain;f 4\n");
  expect_total("run.folded --frame-note 'main;" LAMBDA(11) ";f=x'", "[1]");
  /* As written in another run. */
  expect_total("run.folded --frame-note 'main;" LAMBDA(13) ";f=x'", "[3]");
  expect_total("run.folded --frame-note 'main;" LAMBDA(13) "=x'", "[null]");
  /* As written in a comparison, and as shown in one. */
  expect_total("run.folded --frame-note 'main;" ANY_LAMBDA ";f=x'", "[3]");
  expect_total("run.folded --frame-note 'main;" ANY_LAMBDA "=x'", "[3]");
  expect_total("compared.folded --frame-note 'main;" LAMBDA(11) ";f=x'", "[3]");
  expect_total("compared.folded --frame-note 'main;" LAMBDA(11) "=x'", "[3]");
}

static void
test_groupings(void)
{
  expect_total("p.perf --metric cycles --group none --frame-note 'main=x'", "[700]");
  expect_total("p.perf --metric cycles --group thread --frame-note 'main=x'", "[700]");
  expect_total("p.perf --metric cycles --group thread --range 1.5:3 --frame-note 'main=x'",
               "[400]");
}

static void
test_text_stays_text(void)
{
  const char *option = " a.folded --frame-note \"main;parse=$(printf '100%%s \\033[2J\\nTotal')\"";
  g_autofree char *text = g_strconcat("emberscope report", option, NULL);
  g_autofree char *json = g_strconcat("emberscope report --json", option, NULL);

  ember_test_assert_holds(ember_test_run(0, text),
                          "\nNote on parse (30.00%):\n  │ 100%s ␛[2J\n  │ Total\n");
  ember_test_expect_json(json, "$.frame_notes[0]",
                         "[{'path':['main','parse'],'text':'100%s ␛[2J\\nTotal','total':30}]");
  ember_test_run_saying(2, "emberscope report a.folded --frame-note text", "PATH=TEXT");
  /* flamegraph.pl's option keeps its abbreviation. */
  ember_test_run(0, "emberscope export a.folded --note hello | grep -q 'NOTES: hello'");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/notes/frames", test_frames);
  ember_test_add_shell("/notes/numbered-names", test_numbered_names);
  ember_test_add_shell("/notes/groupings", test_groupings);
  ember_test_add_shell("/notes/text-stays-text", test_text_stays_text);
  return g_test_run();
}
