/* The lines of formats that count them apart from their stacks. */
#include "model/tree/ember-line-figures.h"
#include "tests/support/ember-test-formats.h"

static void
assert_lines(EmberProfile *profile, const char *metric, const char *expected)
{
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(GString) text = g_string_new(NULL);

  query->metric = g_strdup(metric);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(GArray) lines = ember_call_tree_weigh_lines(tree, NULL);
  for (guint i = 0; i < lines->len; i++) {
    const EmberLineFigures *it = &g_array_index(lines, EmberLineFigures, i);

    g_string_append_printf(text, "%s:%u %d/%d;",
                           ember_profile_get_file(profile, &profile->frames[it->frame]), it->line,
                           (int)it->self, (int)it->total);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

/* main calls sum from two lines, and through wrap. Part of sum is inlined from a header. */
static void
test_callgrind(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "callgrind", ember_text("# callgrind format\npositions: instr line\nevents: Ir Dr\n"
                              "fl=/m.c\nfn=main\n0x10 3 1\n"
                              "cfn=sum\ncalls=1 0x80 20\n+4 +1 60 1\n"
                              "cfn=sum\ncalls=1 0x80 20\n+4 +1 30 5\n"
                              "cfn=wrap\ncalls=1 0x40 10\n+4 0x6 12 3\n"
                              "fn=wrap\n0x40 10 2\ncfn=sum\ncalls=1 0x80 20\n+4 * 10 3\n"
                              "fn=sum\n0x80 21 7 2\nfi=/h.h\n+4 -19 80 7\nfe=/m.c\n+4 22 13\n"));

  ember_test_assert_stacks(profile, NULL, "main 1\nmain;sum 90\nmain;wrap 2\nmain;wrap;sum 10\n");
  assert_lines(profile, "Ir",
               "/h.h:2 80/80;/m.c:22 13/13;/m.c:21 7/7;/m.c:10 2/12;/m.c:3 1/1;"
               "/m.c:4 0/60;/m.c:5 0/30;/m.c:6 0/12;");
  g_assert_cmpint(ember_test_figures(profile, "Dr", "sum").self, ==, 9);

  g_autoptr(EmberProfile) bare = ember_test_load(
      "callgrind", ember_text("positions: instr\nevents: Ir\nfl=/m.c\nfn=main\n0x10 3\n"));
  assert_lines(bare, NULL, "");
}

/* Each of two functions on a level works, and calls both on the next: too many paths to unfold. */
static void
test_lower_bounds(void)
{
  g_autoptr(GString) text = g_string_new("events: Ir\nfl=/m.c\n");
  const int own = 1 << 20, n_levels = 20;

  for (int i = 0; i < 2 * n_levels; i++) {
    g_string_append_printf(text, "fn=f%d\n%d %d\n", i, i + 1, own);
    for (int next = i / 2 * 2 + 2; next < MIN(i / 2 * 2 + 4, 2 * n_levels); next++)
      g_string_append_printf(text, "cfn=f%d\ncalls=1 1\n%d %d\n", next, i + 1,
                             (n_levels - next / 2) * own / 2);
  }

  g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(text->str), NULL, NULL);
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(GArray) lines = ember_call_tree_weigh_lines(tree, NULL);
  guint n_bounds = 0;
  for (guint i = 0; i < lines->len; i++) {
    const EmberLineFigures *line = &g_array_index(lines, EmberLineFigures, i);

    g_assert_cmpint(line->is_lower_bound, ==, line->self < own);
    n_bounds += line->is_lower_bound;
  }
  g_assert_true(n_bounds > 0 && n_bounds < lines->len);
}

#define NODES                                                                                      \
  "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},"           \
  "{\"id\":2,\"callFrame\":{\"functionName\":\"f\",\"url\":\"/a.js\",\"lineNumber\":0},"           \
  "\"hitCount\":6,\"children\":[3],"                                                               \
  "\"positionTicks\":[{\"line\":2,\"ticks\":2},{\"ticks\":3,\"line\":3},{\"line\":4},7]},"         \
  "{\"id\":3,\"callFrame\":{\"functionName\":\"sort\"},\"hitCount\":1,"                            \
  "\"positionTicks\":[{\"line\":9,\"ticks\":1}]}]"

/* The hit that has no line, and the call, count for the line that defines the function. */
static void
test_position_ticks(void)
{
  static const char *const inputs[] = {
      NODES "}",
      NODES ",\"samples\":[2,2,3,2,2,2,2],\"timeDeltas\":[1,1,1,1,1,1,1]}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load("cpuprofile", ember_text(inputs[i]));

    assert_lines(profile, "samples", "/a.js:3 3/3;/a.js:2 2/2;/a.js:1 1/2;");
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lines/callgrind", test_callgrind);
  g_test_add_func("/lines/lower-bounds", test_lower_bounds);
  g_test_add_func("/lines/position-ticks", test_position_ticks);
  return g_test_run();
}
