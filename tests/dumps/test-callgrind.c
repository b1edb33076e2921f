/* The Callgrind format, and the tree that is estimated from its call graph. */
#include "tests/binary/ember-test-checks.h"

static void
assert_figures(EmberProfile *profile, const char *metric, const char *name, gint64 self,
               gint64 total)
{
  EmberFigures figures = ember_test_figures(profile, metric, name);
  g_assert_cmpint(figures.self, ==, self);
  g_assert_cmpint(figures.total, ==, total);
}

static void
test_recursion(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("callgrind", "recursion.out");

  g_assert_cmpint(profile->structure, ==, EMBER_STRUCTURE_ESTIMATED);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  ember_test_assert_stacks(profile, NULL,
                           "main 10\nmain;walk 25\nmain;walk;walk 45\nmain;walk;walk;sqrt 30\n");
  assert_figures(profile, NULL, "walk", 70, 100);
  assert_figures(profile, "Dr", "walk", 2, 6);
  assert_figures(profile, "Est", "main", 20, 180);
  g_assert_cmpint(ember_test_figures(profile, NULL, "walk").calls, ==, 7);
  g_assert_cmpstr(ember_test_get_function(profile, "sqrt")->module, ==, "libm.so.6");
  g_assert_cmpstr(ember_test_metric(profile, "Dr")->label, ==, "data reads");
}

static void
test_xdebug(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("callgrind", "xdebug.out");

  ember_test_assert_stacks(profile, NULL, "{main} 1000\n{main};php::strlen 120\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpint(profile->metrics[1].unit, ==, EMBER_UNIT_BYTES);
}

static void
test_old_xdebug(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind", ember_text("creator: xdebug 2.0.5\nevents: Time Memory\n"
                              "fl=b.php\nfn=f\n1 2 -8\n"
                              "fl=a.php\nfn=main\n1 3 20\ncfn=f\ncalls=1 0 0\n1 2 -8\n"));

  ember_test_assert_stacks(profile, NULL, "main 3000\nmain;f 2000\n");
  assert_figures(profile, "Memory", "main", 20, 12);
  g_assert_cmpint(ember_test_metric(profile, "Memory")->total, ==, 12);
}

static void
test_cachegrind(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("callgrind", "cachegrind.out");

  ember_test_assert_stacks(profile, NULL, "grind 85\nmain 15\n");
  ember_test_assert_note(profile, "no calls");
}

/* main → a → b → a → b, each activation costing 10. */
static void
test_cycle(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("callgrind", ember_text("events: Ir\nfn=b\n1 20\ncfn=a\ncalls=1 1\n1 20\n"
                                              "fn=a\n1 20\ncfn=b\ncalls=2 1\n1 40\n"
                                              "fn=main\n1 10\ncfn=a\ncalls=1 1\n1 40\n"));

  ember_test_assert_stacks(profile, NULL, "main 10\nmain;a 20\nmain;a;b 20\n");
  assert_figures(profile, NULL, "a", 20, 40);
  ember_test_assert_note(profile, "upper bounds");
}

/* The calls of a'2 nest in each other, so they add up to more than a ever cost. */
static void
test_cycle_with_levels(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind",
      ember_text("events: Ir\nfn=main\ncfn=a\ncalls=1 1\n1 104\ncfn=c\ncalls=1 1\n1 500\n"
                 "fn=a\n1 1\ncfn=b\ncalls=1 1\n1 103\n"
                 "fn=b\n1 1\ncfn=a'2\ncalls=1 1\n1 102\n"
                 "fn=c\ncfn=b'2\ncalls=1 1\n1 500\n"
                 "fn=a'2\n1 2\ncfn=b'2\ncalls=2 1\n1 200\n"
                 "fn=b'2\n1 600\ncfn=a'2\ncalls=1 1\n1 100\n"));

  assert_figures(profile, NULL, "a", 3, 104);
}

static void
test_shared_callee(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("callgrind", ember_text("events: Ir\nfn=a\ncfn=c\ncalls=1 1\n1 30\n"
                                              "fn=b\ncfn=c\ncalls=1 1\n1 60\n"
                                              "fn=c\n1 60\ncfn=d\ncalls=1 1\n1 40\nfn=d\n1 40\n"));

  ember_test_assert_stacks(profile, NULL, "a;c 18\na;c;d 12\nb;c 36\nb;c;d 24\nc 6\nc;d 4\n");
}

static void
test_parts(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind", ember_text("pid: 5\npart: 1\nthread: 1\nevents: Ir\nfn=(1) f\n1 3\ntotals: 3\n"
                              "part: 1\nthread: 2\nevents: Dr Ir\nfn=(1)\n1 9 4\ntotals: 9 4\n"));

  assert_figures(profile, "Ir", "f", 7, 7);
  g_assert_cmpint(ember_test_sample_thread(profile, 1)->tid, ==, 2);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

/* Each of two functions on a level calls both on the next: 2^40 paths. */
static void
test_bounded_tree(void)
{
  g_autoptr(GString) text = g_string_new("events: Ir Dr\n");
  const gint64 leaf = 1000000000000;

  for (int i = 0; i < 80; i++) {
    g_string_append_printf(text, "fn=f%d\n", i);
    for (int next = i / 2 * 2 + 2; next < MIN(i / 2 * 2 + 4, 80); next++)
      g_string_append_printf(text, "cfn=f%d\ncalls=1 1\n1 %" G_GINT64_FORMAT " 3\n", next,
                             leaf / 2);
    if (i >= 78)
      g_string_append_printf(text, "1 %" G_GINT64_FORMAT " 7\n", leaf);
  }

  g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(text->str), NULL, NULL);
  g_assert_cmpuint(profile->n_stacks, <, 400000);
  g_assert_cmpint(profile->metrics[0].total, ==, 2 * leaf);
  g_assert_cmpint(profile->metrics[1].total, ==, 14);
  assert_figures(profile, NULL, "f79", leaf, leaf);
  assert_figures(profile, NULL, "f40", 0, leaf);
  ember_test_assert_note(profile, "too many paths");
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind", ember_text("creator: callgrind-3\nevent: X = Y\nevents: Ir\nfn=f\n1 5\n1 5 5\n"
                              "noise\ntotals: 6\nfn=(9)\n1 1\ncfn=f\ncalls=x\n"));

  ember_test_assert_stacks(profile, NULL, "(9) 1\nf 5\n");
  ember_test_assert_warning(profile, 0, "derived event");
  ember_test_assert_warning(profile, 6, "too many");
  ember_test_assert_warning(profile, 7, "not in the Callgrind format");
  ember_test_assert_warning(profile, 8, "do not add up");
  ember_test_assert_warning(profile, 9, "never given a name");
  ember_test_assert_warning(profile, 12, "no cost line");
  ember_test_assert_warning(profile, 12, "cut short");
}

static void
test_refusals(void)
{
  ember_test_refuse(NULL, ember_text("# callgrind format\nversion: 2\n"), EMBER_ERROR_UNSUPPORTED,
                    "newer");
  ember_test_refuse(NULL, ember_text("# callgrind format\nfn=f\n1 1\n"), EMBER_ERROR_MALFORMED,
                    "events:");
  ember_test_refuse(NULL, ember_text("events: Ir\nfn=f\n1 9000000000000000000\n"),
                    EMBER_ERROR_LIMIT, "too large");
}

static void
test_inlined_parts(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind", ember_text("cmd: /home/me/mill --password hunter2\nevents: Ir\n"
                              "fl=sieve.h\nfn=grind\n1 60\nfl=mill.c\nfn=grind\n1 5\nfn=init\n9 1\n"
                              "fl=sack.c\nfn=init\n1 2\n"));

  assert_figures(profile, NULL, "grind", 65, 65);
  g_assert_cmpstr(ember_test_get_function(profile, "grind")->file, ==, "mill.c");
  g_assert_false(ember_test_get_function(profile, "grind")->is_ambiguous);
  g_assert_true(ember_test_get_function(profile, "init")->is_ambiguous);
  g_assert_cmpstr(profile->title, ==, "mill");
  g_assert_cmpstr(profile->metrics[0].measure, ==, "instructions");
}

static void
test_compressed_contexts(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind", ember_text("events: Ir\nfn=(1) walk\n1 3\ncfn=(2) (1)'2\ncalls=1 1\n1 4\n"
                              "fn=(2)\n1 4\nfn=(3) (below main)\nfn=(4) (1)'(3)\n1 9\n"));

  assert_figures(profile, NULL, "walk", 7, 7);
  assert_figures(profile, NULL, "walk'(below main)", 9, 9);
}

static void
test_unit_in_long_name(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("callgrind", ember_text("event: sysTime : sysTime (elapsed ms)\n"
                                              "events: Ir sysTime\nfn=read\n1 3 4\n"));

  g_assert_cmpint(profile->metrics[1].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpint(profile->metrics[1].total, ==, 4000000);
}

#define UNLISTED "events: Ticks\nfn=main\n1 2\ncfn=sleep\ncalls=1 0\n1 9\n"

static void
test_unlisted_callee(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("callgrind", ember_text(UNLISTED));
  g_autoptr(EmberProfile) summed = ember_test_load("callgrind", ember_text(UNLISTED "totals: 2\n"));

  ember_test_assert_stacks(profile, NULL, "main 2\nmain;sleep 9\n");
  assert_figures(profile, NULL, "main", 2, 11);
  ember_test_assert_warning(profile, 0, "never listed");
  g_assert_cmpint(summed->metrics[0].total, ==, 2);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/callgrind/recursion", test_recursion);
  g_test_add_func("/callgrind/xdebug", test_xdebug);
  g_test_add_func("/callgrind/old-xdebug", test_old_xdebug);
  g_test_add_func("/callgrind/cachegrind", test_cachegrind);
  g_test_add_func("/callgrind/cycle", test_cycle);
  g_test_add_func("/callgrind/cycle-with-levels", test_cycle_with_levels);
  g_test_add_func("/callgrind/shared-callee", test_shared_callee);
  g_test_add_func("/callgrind/parts", test_parts);
  g_test_add_func("/callgrind/bounded-tree", test_bounded_tree);
  g_test_add_func("/callgrind/damage", test_damage);
  g_test_add_func("/callgrind/refusals", test_refusals);
  g_test_add_func("/callgrind/inlined-parts", test_inlined_parts);
  g_test_add_func("/callgrind/compressed-contexts", test_compressed_contexts);
  g_test_add_func("/callgrind/unit-in-long-name", test_unit_in_long_name);
  g_test_add_func("/callgrind/unlisted-callee", test_unlisted_callee);
  return g_test_run();
}
