/* Flame graphs as SVG, in each dialect. */
#include "tests/pictures/ember-test-trees.h"

#define FORMAT "flamegraph-svg"
#define STACKS_OF_SAMPLE                                                                           \
  "main 200\nmain;draw<T> 600\nmain;parse (a.py:2) 700\nmain;parse (a.py:2);read 500\n"
#define BOX(title, x, y, width)                                                                    \
  "<g><title>" title "</title><rect x='" #x "' y='" #y "' width='" #width "'/></g>\n"

static EmberProfile *
load_boxes(const char *boxes)
{
  g_autofree char *svg = g_strconcat("<svg>\n", boxes, "</svg>", NULL);
  return ember_test_load(FORMAT, ember_text(svg));
}

static void
test_dialects(void)
{
  static const char *const FILES[][2] = {
      {"handlers.svg", "Old graph"}, {"groups.svg", "Grouped graph"}, {"inferno.svg", ""}};
  for (guint i = 0; i < G_N_ELEMENTS(FILES); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, FILES[i][0]);
    ember_assert_stacks(profile, NULL, STACKS_OF_SAMPLE);
    g_assert_cmpstr(profile->title, ==, FILES[i][1]);
    g_assert_cmpint(ember_test_stated_kind(profile, "read"), ==, EMBER_KIND_KERNEL);
    g_assert_true(profile->may_be_reversed);
    g_assert_true(ember_test_has_note(profile, "parent’s self"));
    g_assert_cmpuint(profile->warnings->len, ==, 0);
  }
}

static void
test_units(void)
{
  g_autoptr(EmberProfile) time = ember_test_load_file(FORMAT, "icicle-ms.svg");
  g_assert_cmpstr(time->title, ==, "Off-CPU & waiting");
  g_assert_cmpint(time->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpstr(time->metrics[0].label, ==, "ms");
  g_assert_cmpint(ember_test_figures(time, NULL, "main").self, ==, 200000000);
  g_assert_true(ember_test_has_note(time, "differential"));

  g_autoptr(EmberProfile) misses = ember_test_load_file(FORMAT, "inferno.svg");
  g_assert_cmpint(misses->metrics[0].unit, ==, EMBER_UNIT_COUNT);
  g_assert_cmpstr(misses->metrics[0].label, ==, "cache misses");

  g_autoptr(EmberProfile) bytes = load_boxes(BOX("all (9,000,000,000 bytes, 100%)", 0, 16, 10)
                                                 BOX("f (9,000,000,000 bytes, 100%)", 0, 0, 10));
  g_assert_cmpint(bytes->metrics[0].unit, ==, EMBER_UNIT_BYTES);
  g_assert_cmpint(bytes->metrics[0].total, ==, 9000000000);
}

static void
test_labels(void)
{
  g_autoptr(EmberProfile) german = load_boxes(BOX("all (1.500 samples, 100,00%)", 0, 16, 10) BOX(
      "f (5 of 9, 3%) (1.200 samples, 80,00%)", 0, 0, 8));
  g_assert_cmpint(ember_test_figures(german, NULL, "f (5 of 9, 3%)").total, ==, 1200);

  g_autoptr(EmberProfile) early = load_boxes(BOX("all (4 samples, 100%)", 0, 16, 10) BOX(
      "f (-2 sample weight, 3 samples, 75%)", 0, 0, 7.5));
  g_assert_cmpint(ember_test_figures(early, NULL, "f").total, ==, 3);

  g_autoptr(EmberProfile) fractions =
      load_boxes(BOX("all (2.5 samples, 100%)", 0, 16, 10) BOX("f (1.25 samples, 50%)", 0, 0, 5));
  g_assert_cmpint(fractions->metrics[0].decimals, ==, 2);
  g_assert_cmpint(ember_test_figures(fractions, NULL, "f").total, ==, 125);
}

static void
test_async_profiler(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "async-profiler.svg");
  g_assert_cmpint(ember_test_stated_kind(profile, "app/Main.run"), ==, EMBER_KIND_JIT);
  g_assert_cmpint(ember_test_stated_kind(profile, "app/Main.step"), ==, EMBER_KIND_INLINED);
  g_assert_cmpint(ember_test_stated_kind(profile, "Heap::grow"), ==, EMBER_KIND_CPP);
  g_assert_cmpint(ember_test_stated_kind(profile, "clear_page"), ==, EMBER_KIND_KERNEL);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app/Main.run").self, ==, 4);
  g_assert_false(profile->may_be_reversed);

  g_autoptr(EmberProfile) reversed = ember_test_load_file(FORMAT, "async-profiler-reversed.svg");
  g_assert_cmpint(ember_test_figures(reversed, NULL, "app/Main.run").self, ==, 10);
  g_assert_true(ember_test_has_note(reversed, "turned round"));
}

static void
test_narrow_frames(void)
{
  g_autoptr(EmberProfile) profile = load_boxes(
      BOX("all (9 samples, 100%)", 10.0, 32, 0.3) BOX("a (3 samples, 33%)", 10.0, 16, 0.1)
          BOX("b (3 samples, 33%)", 10.1, 16, 0.1) BOX("c (3 samples, 33%)", 10.2, 16, 0.1)
              BOX("x (2 samples, 22%)", 10.1, 0, 0.1));
  ember_assert_stacks(profile, NULL, "a 3\nb 1\nb;x 2\nc 3\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) unsure = load_boxes(
      BOX("all (2 samples, 100%)", 10.0, 32, 0.1) BOX("a (1 samples, 50%)", 10.0, 16, 0.0)
          BOX("b (1 samples, 50%)", 10.0, 16, 0.0) BOX("x (1 samples, 50%)", 10.0, 0, 0.0));
  ember_test_assert_warning(unsure, 5, "too narrow");
}

static void
test_rounding(void)
{
  g_autoptr(EmberProfile) profile = load_boxes(
      BOX("all (20 samples, 100%)", 0, 32, 100) BOX("main (20 samples, 100%)", 0, 16, 100)
          BOX("hot (18 samples, 87%)", 0, 0, 87) BOX("cold (3 samples, 13%)", 87, 0, 13));
  ember_assert_stacks(profile, NULL, "main;cold 2\nmain;hot 18\n");
  ember_test_assert_warning(profile, 3, "Rounding");
}

static void
test_missing_frames(void)
{
  g_autoptr(EmberProfile) gap = ember_test_load_edited(
      FORMAT, "groups.svg", "<title>parse (a.py:2) (1,200 samples, 60.00%)</title>", "");
  ember_assert_stacks(gap, NULL, "main 900\nmain;[missing frames];read 500\nmain;draw<T> 600\n");
  ember_test_assert_warning(gap, 0, "not in the picture");

  g_autoptr(EmberProfile) retitled = ember_test_load_edited(
      FORMAT, "groups.svg", "parse (a.py:2) (1,200 samples, 60.00%)", "Click");
  ember_assert_stacks(retitled, NULL, "main 900\nmain;Click;read 500\nmain;draw<T> 600\n");
  ember_test_assert_warning(retitled, 0, "no count");

  g_autoptr(EmberProfile) misplaced =
      ember_test_load_edited(FORMAT, "groups.svg", "x=\"718.0\"", "x=\"left\"");
  g_assert_cmpint(ember_test_figures(misplaced, NULL, "main").self, ==, 800);
  ember_test_assert_warning(misplaced, 0, "position");

  g_autoptr(EmberProfile) cut =
      ember_test_load_edited(FORMAT, "groups.svg", "2,000 samples, 100%", NULL);
  ember_test_assert_warning(cut, 0, "cut short");
  g_assert_cmpint(ember_test_figures(cut, NULL, "read").total, ==, 500);
  g_assert_cmpint(cut->metrics[0].total, ==, 1100);
}

/* One of the samples that main's picture leaves out is walk's own. */
static void
test_own_omissions(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "emberscope-omissions.svg");

  ember_test_assert_stacks(
      profile, NULL,
      "main 10\nmain;[omitted frames] 3\nmain;walk 85\nmain;walk;[omitted frames] 2\n");
  g_assert_cmpint(ember_test_figures(profile, NULL, "walk").self, ==, 86);
  g_assert_cmpint(ember_test_figures(profile, NULL, "walk").total, ==, 88);
  g_assert_cmpint(ember_test_figures(profile, NULL, "[omitted frames]").self, ==, 4);
}

static void
test_own_export(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "emberscope.svg");
  g_assert_cmpstr(profile->title, ==, "Exported");
  g_assert_cmpstr(profile->metrics[0].name, ==, "load");
  g_assert_cmpint(profile->metrics[0].decimals, ==, 1);
  g_assert_cmpint(profile->metrics[0].total, ==, 30);
  g_assert_cmpint(ember_test_figures(profile, NULL, "open").self, ==, 35);
  g_assert_cmpint(ember_test_figures(profile, NULL, "lock").self, ==, 5);
  g_assert_cmpint(ember_test_figures(profile, NULL, "close").self, ==, -10);
  g_assert_cmpstr(profile->functions[ember_test_function(profile, "open")].module, ==, "[kernel]");
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) by_titles =
      ember_test_load_edited(FORMAT, "emberscope.svg", "ember:unit=", "other=");
  g_assert_cmpint(ember_test_figures(by_titles, NULL, "open").total, ==, 4);
  ember_test_assert_warning(by_titles, 6, "no count");

  g_autoptr(EmberProfile) list =
      ember_test_load_edited(FORMAT, "emberscope.svg", "\"exact\"", "\"none\"");
  g_assert_cmpint(list->structure, ==, EMBER_STRUCTURE_NONE);
  g_assert_cmpint(list->metrics[0].total, ==, 30);
  g_assert_cmpint(ember_test_figures(list, NULL, "open").total, ==, 40);
}

/* Written by the first release, which stores a frame's kind as a number. */
static void
test_released_kinds(void)
{
  static const struct {
    const char *name;
    EmberKind kind;
  } frames[] = {
      {"plain", EMBER_KIND_UNKNOWN},   {"native", EMBER_KIND_NATIVE},
      {"cpp", EMBER_KIND_CPP},         {"java", EMBER_KIND_JAVA},
      {"jit", EMBER_KIND_JIT},         {"c1", EMBER_KIND_C1},
      {"inlined", EMBER_KIND_INLINED}, {"interpreted", EMBER_KIND_INTERPRETED},
      {"kernel", EMBER_KIND_KERNEL},   {"waker", EMBER_KIND_WAKER},
      {"script", EMBER_KIND_SCRIPT},   {"group", EMBER_KIND_GROUP},
  };
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "emberscope-kinds.svg");
  for (guint i = 0; i < G_N_ELEMENTS(frames); i++) {
    g_assert_cmpint(ember_test_stated_kind(profile, frames[i].name), ==, frames[i].kind);
    g_assert_cmpint(ember_test_figures(profile, NULL, frames[i].name).self, ==, 10);
  }
  g_assert_cmpstr(profile->metrics[0].measure, ==, EMBER_MEASURE_UNSTATED);
  g_assert_cmpuint(profile->notes->len + profile->warnings->len, ==, 0);
}

static void
test_refusals(void)
{
  ember_test_refuse(NULL, ember_text("<svg><text>ERROR: No valid input provided.</text></svg>"),
                    EMBER_ERROR_EMPTY, "no frames");
  ember_test_refuse(NULL, ember_text("<svg ember:view='timeline'></svg>"), EMBER_ERROR_UNSUPPORTED,
                    "timeline");
  ember_test_refuse(NULL, ember_text("<svg>" BOX("all (90,000,000,000 s, 100%)", 0, 0, 1) "</svg>"),
                    EMBER_ERROR_LIMIT, "too large");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/svg/dialects", test_dialects);
  g_test_add_func("/svg/units", test_units);
  g_test_add_func("/svg/labels", test_labels);
  g_test_add_func("/svg/async-profiler", test_async_profiler);
  g_test_add_func("/svg/narrow-frames", test_narrow_frames);
  g_test_add_func("/svg/rounding", test_rounding);
  g_test_add_func("/svg/missing-frames", test_missing_frames);
  g_test_add_func("/svg/own-export", test_own_export);
  g_test_add_func("/svg/own-omissions", test_own_omissions);
  g_test_add_func("/svg/refusals", test_refusals);
  g_test_add_func("/svg/released-kinds", test_released_kinds);
  return g_test_run();
}
