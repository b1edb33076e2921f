/* Saving with the commands, and what they make of a saved view. */
#include "tests/cli/ember-test-shell.h"
#include "tests/saved/ember-test-saved.h"

#include <sys/wait.h>
#include <unistd.h>

#define DATA "\"$G_TEST_SRCDIR\"/data/"
#define OVEN "main (oven.py:1);bake (oven.py:2) 3\n"

/* Both are the arguments of commands that must print the same. */
static void
assert_same(const char *first, const char *second)
{
  g_autofree char *one = g_strconcat("emberscope ", first, NULL);
  g_autofree char *other = g_strconcat("emberscope ", second, NULL);
  g_autofree char *expected = g_strdup(ember_test_run(0, one));

  g_assert_cmpuint(strlen(expected), >, 0);
  ember_test_expect(other, expected);
}

static void
test_plain(void)
{
  ember_test_run(0, "emberscope export p.perf -o x.ember");
  assert_same("report p.perf", "report x.ember");
  assert_same("report --json p.perf --metric faults", "report --json x.ember --metric faults");
  assert_same("export p.perf", "export x.ember");
  ember_test_expect("emberscope export p.perf --to ember | emberscope report 2>&1 | head -1",
                    "Format: perf script\n");
  ember_test_run_saying(2, "emberscope export p.perf --with-source -o x.svg", "Only a .ember");
  ember_test_run_saying(1, "emberscope export p.perf --metric nope -o y.ember", "no metric");
  ember_test_run_saying(1, "emberscope export x.ember -o x.ember", "is the input");
  ember_test_run_saying(1, "emberscope export p.perf --zoom nope -o y.ember", "no frame “nope”");
  g_assert_false(g_file_test("y.ember", G_FILE_TEST_EXISTS));
  ember_test_run_saying(0, "emberscope export p.perf --drop . -o y.ember", "leaves no samples");
  ember_test_run_saying(0, "emberscope export p.perf --title T --flamechart --factor 2 -o y.ember",
                        "options of pictures: --title --factor\n");
}

#define SAVED "--metric cycles --thread java --range 0:1.5"

static void
test_saved_query(void)
{
  ember_test_run(0, "emberscope export p.perf " SAVED " --zoom 'java;main' -o x.ember");
  assert_same("report --json p.perf " SAVED, "report --json x.ember");
  assert_same("export p.perf " SAVED " --zoom 'java;main'", "export x.ember");
  ember_test_expect("emberscope report x.ember | head -1",
                    "The saved view applies (--whole leaves it out): --metric=cycles "
                    "--thread=java --range=0:1.5\n");
  ember_test_run_saying(0, "emberscope report --json x.ember", "saved view applies");
  ember_test_run_saying(0, "emberscope export x.ember", "--zoom=java;main");
  ember_test_run_saying(0, "emberscope collapse x.ember", "This is the whole profile");
  ember_test_expect("emberscope collapse --whole x.ember 2>&1 | grep -c whole; true", "0\n");

  assert_same("report --json p.perf", "report --json --whole x.ember");
  assert_same("export p.perf", "export --whole x.ember");
  assert_same("report --json p.perf --thread pool", "report --json x.ember --thread pool");
  assert_same("export p.perf --thread pool", "export x.ember --thread pool");
  ember_test_run_saying(0, "emberscope export x.ember --thread pool", "take the place");

  assert_same("report --json p.perf " SAVED " --search read",
              "report --json x.ember --search read");
  assert_same("export p.perf " SAVED " --reverse", "export x.ember --reverse");

  ember_test_run(0, "emberscope export x.ember -o y.ember && cmp x.ember y.ember");
}

static void
test_views_of_the_window(void)
{
  ember_test_run(0, "emberscope export p.perf --view functions --colors hot -o x.ember");
  assert_same("export p.perf --colors hot", "export x.ember");
  assert_same("export p.perf --colors module", "export x.ember --colors module");
  ember_test_run(0, "emberscope export p.perf --view timeline -o x.ember");
  assert_same("export p.perf --view timeline", "export x.ember");
  assert_same("export p.perf --to folded", "export x.ember --to folded");
}

static void
test_notes(void)
{
  ember_test_run(0, "emberscope export a.folded --frame-note 'main;draw=Too slow' -o x.ember");
  ember_test_assert_holds(ember_test_run(0, "emberscope report x.ember"), "Too slow");
  ember_test_assert_holds(ember_test_run(0, "emberscope report --whole x.ember"), "Too slow");
  ember_test_run(0, "emberscope export x.ember --drop idle --frame-note 'lex=Fine' -o y.ember");
  ember_test_expect("emberscope report y.ember | grep -c 'Too slow\\|Fine'", "2\n");
}

static void
test_baseline(void)
{
  ember_test_run(0, "emberscope diff a.folded a.folded --after b.folded b.folded --normalize "
                    "--drop idle -o x.ember");
  assert_same("diff --json a.folded a.folded --after b.folded b.folded --normalize --drop idle",
              "diff --json x.ember");
  assert_same("diff --json a.folded a.folded --after b.folded b.folded",
              "diff --json --whole x.ember");
  ember_test_run(3, "emberscope diff x.ember --fail-above 1");
  ember_test_expect("emberscope report x.ember 2>/dev/null | head -1",
                    "The saved view applies (--whole leaves it out): --drop=idle\n");

  ember_test_run(0, "emberscope diff p.perf --baseline-range 0:1 --range 1:9 -o x.ember");
  assert_same("export p.perf --range 1:9 --to speedscope", "export x.ember --to speedscope");
  ember_test_run_saying(0, "emberscope export x.ember -o x.pb.gz",
                        "no place for the saved baseline");

  ember_test_run(0, "emberscope diff --baseline a.folded b.folded -o x.ember");
  assert_same("diff a.folded b.folded --to svg", "export x.ember");
  assert_same("export b.folded", "export --whole x.ember");
  assert_same("report --json b.folded", "report --json x.ember");
  assert_same("export b.folded --to speedscope", "export x.ember --to speedscope");
  ember_test_run_saying(0, "emberscope report x.ember", "also holds a baseline");
  ember_test_run(0, "emberscope export x.ember -o y.ember && cmp x.ember y.ember");
}

static void
test_paired_metrics_and_threads(void)
{
  static const char *const options[] = {"--metric cycles --baseline-metric faults",
                                        "--only-thread java"};

  for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autofree char *diff = g_strconcat("diff --json p.perf p.perf ", options[i], NULL);
    g_autofree char *save = g_strconcat("emberscope ", diff, " -o x.ember", NULL);

    ember_test_run(0, save);
    assert_same(diff, "diff --json x.ember");
  }
  assert_same("report --json p.perf --only-thread 11", "report --json x.ember");
}

static void
test_as_a_part(void)
{
  ember_test_run(0, "emberscope export a.folded --drop draw -o x.ember");
  assert_same("diff --json a.folded b.folded", "diff --json x.ember b.folded");
  ember_test_run_saying(0, "emberscope diff x.ember b.folded", "All the samples of “x.ember”");
  ember_test_run_saying(1,
                        "emberscope export b.folded --to ember | cat x.ember - | emberscope report",
                        "several .ember files");
  ember_test_expect_json("emberscope report --json x.ember b.folded", "$.total", "[300]");
  ember_test_assert_holds(ember_test_run(0, "emberscope report x.ember b.folded"),
                          "All the samples of “x.ember”");
  ember_test_assert_holds(ember_test_run(0, "emberscope report x.ember --stacks-reversed"),
                          "All the samples of “a.folded”");
}

static GString *
read_content(const char *name)
{
  g_autoptr(GFile) file = g_file_new_for_path(name);
  g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, NULL);

  return ember_test_unpack(bytes);
}

static gboolean
holds(const char *name, const char *text)
{
  g_autoptr(GString) content = read_content(name);

  return memmem(content->str, content->len, text, strlen(text)) != NULL;
}

static void
test_source_only_when_asked(void)
{
  ember_test_run(0, "mkdir sender-home sender-home/src there");
  ember_test_write("sender-home/oven.folded", OVEN);
  ember_test_write("sender-home/src/oven.py", "bake()\nheat = SECRET\n");
  ember_test_run(0, "emberscope diff \"$PWD\"/sender-home/oven.folded sender-home/oven.folded "
                    "--source sender-home/src -o there/plain.ember");
  ember_test_run_saying(0,
                        "emberscope export \"$PWD\"/sender-home/oven.folded --source "
                        "sender-home/src --with-source -o there/full.ember",
                        "text of 1 source file:\n  oven.py");
  g_assert_false(holds("there/plain.ember", "SECRET"));
  g_assert_true(holds("there/full.ember", "SECRET"));
  g_assert_false(holds("there/plain.ember", "sender-home"));
  g_assert_false(holds("there/full.ember", "sender-home"));

  ember_test_run(0, "rm -r sender-home");
  ember_test_write("there/oven.py", "another()\nprogram()\n");
  ember_test_expect("emberscope report --by line there/full.ember | grep -c SECRET", "1\n");
  ember_test_run_saying(0, "emberscope export there/full.ember -o less.ember", "left out");
  g_assert_false(holds("less.ember", "SECRET"));
  ember_test_run(0, "emberscope export there/full.ember --with-source -o same.ember && "
                    "cmp there/full.ember same.ember");
  ember_test_run_saying(0, "emberscope export a.folded --with-source -o x.ember", "No source file");
}

static void
write_noise(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);

  for (int i = 0; i < 60000; i++)
    g_string_append_printf(lines, "main;f%08x%08x 1\n", g_rand_int(rand), g_rand_int(rand));
  ember_test_write("noise.folded", lines->str);
  ember_test_run(0, "emberscope export a.folded -o x.ember && cp x.ember old");
}

static void
assert_old_file_is_whole(void)
{
  ember_test_expect("cmp old x.ember && ls -A | xargs",
                    "a.folded b.folded noise.folded old p.perf x.ember\n");
}

/* A limit on the size of files fails a write half way, as a full disk does. */
static void
test_full_disk(void)
{
  write_noise();
  ember_test_run_saying(
      1, "ulimit -f 64; GCOV_PREFIX=/dev/null emberscope export noise.folded -o x.ember",
      "x.ember");
  assert_old_file_is_whole();
  ember_test_run_saying(1, "emberscope export a.folded --to ember -o /dev/full", "No space left");
}

static void
test_killed(void)
{
  write_noise();
  g_autoptr(GFile) input = g_file_new_for_path("noise.folded");
  g_autoptr(GFile) target = g_file_new_for_path("x.ember");
  g_autoptr(EmberProfile) profile = ember_load_file(input, NULL, NULL, NULL);
  g_autoptr(EmberSaved) saved = ember_saved_new();
  int status;
  pid_t child = fork();

  /* It dies with all but the last of its bytes written. */
  if (child == 0) {
    if (ember_write_saved(profile, saved, ember_sink_new_for_file(target, NULL, NULL), NULL))
      raise(SIGKILL);
    _exit(1);
  }
  g_assert_cmpint(waitpid(child, &status, 0), ==, child);
  g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  assert_old_file_is_whole();
}

static void
test_thumbnail(void)
{
  ember_test_run(0, "emberscope export a.folded --focus parse -o x.ember &&"
                    "emberscope export a.folded --focus parse -o x.folded &&"
                    "emberscope thumbnail x.ember saved.png &&"
                    "emberscope thumbnail x.folded focused.png && cmp saved.png focused.png");
}

/* The first release that saved wrote this file. Never write it again: users keep theirs. */
#define FIRST DATA "ember/version-1.ember"

static void
test_version_1(void)
{
  ember_test_expect("emberscope diff " FIRST " | head -1",
                    "The saved view applies (--whole leaves it out): --metric=cycles "
                    "--range=0:2.5 --search=bake --drop=idle --absolute\n");
  ember_test_expect("emberscope export " FIRST " --to folded",
                    "oven;main;bake 100 300\noven;main;knead 200 200\n");
  ember_test_expect("emberscope export " FIRST " --whole --metric cycles --to folded",
                    "oven;main;bake 700\noven;main;idle 50\noven;main;knead 200\n");
  ember_test_expect_json("emberscope report --json --whole --metric faults " FIRST, "$.total",
                         "[7]");
  ember_test_expect_json("emberscope diff --json " FIRST, "$.metric", "['cycles']");

  const char *lines = ember_test_run(0, "emberscope report --by line " FIRST);
  ember_test_assert_holds(lines, "while (!is_brown(loaf))");
  ember_test_assert_holds(lines, "Three times as long");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/commands/plain", test_plain);
  ember_test_add_shell("/commands/saved-query", test_saved_query);
  ember_test_add_shell("/commands/views-of-the-window", test_views_of_the_window);
  ember_test_add_shell("/commands/notes", test_notes);
  ember_test_add_shell("/commands/baseline", test_baseline);
  ember_test_add_shell("/commands/paired-metrics-and-threads", test_paired_metrics_and_threads);
  ember_test_add_shell("/commands/as-a-part", test_as_a_part);
  ember_test_add_shell("/commands/source-only-when-asked", test_source_only_when_asked);
  ember_test_add_shell("/commands/full-disk", test_full_disk);
  ember_test_add_shell("/commands/killed", test_killed);
  ember_test_add_shell("/commands/thumbnail", test_thumbnail);
  ember_test_add_shell("/commands/version-1", test_version_1);
  return g_test_run();
}
