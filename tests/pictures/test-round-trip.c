/* Any profile exported as SVG with no minimum width reopens as the same tree. */
#include "app/export/ember-export.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/pictures/ember-test-trees.h"

#define N_SEEDS 150

/* Names that look like markup, like a frame's figures, or like a frame's kind. */
static const char *const NAMES[] = {
    "main",
    "all",
    "Row.<init>",
    "a &amp; b & c",
    "]]></title><script>",
    "\"quoted\" 'twice'",
    " padded ",
    "größe_計算",
    "f (3 samples, 50%)",
    "(",
    "100%)",
    "work (job.py:7)",
    "copy_[k]",
    "_ZN4Heap4growEv",
    "java-11033",
    "a;b",
    "tab\there",
};

static const struct {
  EmberUnit unit;
  const char *label;
} UNITS[] = {
    {EMBER_UNIT_SAMPLES, ""},
    {EMBER_UNIT_BYTES, ""},
    {EMBER_UNIT_NANOSECONDS, ""},
    {EMBER_UNIT_NANOSECONDS, "ms"},
    {EMBER_UNIT_COUNT, "misses (2 levels), all"},
};

static EmberFrameId
pick_frame(EmberProfileBuilder *builder, GRand *random)
{
  EmberFunctionInfo info = {ember_text(NAMES[g_rand_int_range(random, 0, G_N_ELEMENTS(NAMES))])};
  if (g_rand_int_range(random, 0, 8) == 0)
    info.module = ember_text("other.so");
  return ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), 0,
                                     EMBER_KIND_UNKNOWN);
}

/* Weights span twelve orders of magnitude, so most frames are far narrower than a pixel. */
static EmberProfile *
make_profile(GRand *random)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint unit = g_rand_int_range(random, 0, G_N_ELEMENTS(UNITS));
  guint metric =
      ember_profile_builder_metric(builder, "weight", UNITS[unit].unit, UNITS[unit].label);
  guint decimals = g_rand_int_range(random, 0, 4) == 0 ? 2 : 0;
  gboolean has_negatives = g_rand_int_range(random, 0, 5) == 0;

  for (int n_samples = g_rand_int_range(random, 1, 80); n_samples > 0; n_samples--) {
    EmberStackId stack =
        g_rand_int_range(random, 0, (int)ember_profile_builder_peek(builder)->n_stacks);
    for (int depth = g_rand_int_range(random, 0, 6); depth > 0; depth--)
      stack = ember_profile_builder_stack(builder, stack, pick_frame(builder, random));

    gint64 weight = (gint64)g_rand_int_range(random, 1, 1000) << g_rand_int_range(random, 0, 32);
    if (has_negatives && g_rand_boolean(random))
      weight = -weight;
    ember_profile_builder_add_decimal(builder,
                                      ember_profile_builder_sample(builder, stack, EMBER_NONE),
                                      metric, (EmberDecimal){weight, decimals});
  }
  return ember_profile_builder_finish(builder, NULL);
}

static EmberProfile *
reopen(EmberProfile *profile, const EmberExportOptions *options, gboolean inverted)
{
  g_autoptr(EmberQuery) query = ember_query_new();
  query->inverted = inverted;
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(GError) error = NULL;
  ember_export_to_stream(tree, options, stream, NULL, NULL, &error);
  g_assert_no_error(error);

  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(stream);
  EmberText svg = {g_memory_output_stream_get_data(memory),
                   g_memory_output_stream_get_data_size(memory)};
  EmberProfile *reopened = ember_test_try_load(svg, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpstr(reopened->format, ==, "flamegraph-svg");
  g_assert_cmpuint(reopened->warnings->len, ==, 0);
  return reopened;
}

static EmberExportOptions *
make_options(void)
{
  EmberExportOptions *options = ember_export_options_new();
  options->min_width = 0;
  return options;
}

static void
assert_same_tree(EmberProfile *profile, EmberProfile *reopened)
{
  g_autofree char *expected = ember_test_fold(profile, NULL, EMBER_GROUP_NONE);
  ember_assert_stacks(reopened, NULL, expected);
  g_assert_cmpint(reopened->metrics[0].total, ==, profile->metrics[0].total);
  g_assert_cmpint(reopened->metrics[0].decimals, ==, profile->metrics[0].decimals);
  g_assert_cmpint(reopened->metrics[0].unit, ==, profile->metrics[0].unit);
  g_assert_cmpstr(reopened->metrics[0].label, ==, profile->metrics[0].label);
}

static void
test_random_profiles(void)
{
  for (guint32 seed = 1; seed <= N_SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(EmberExportOptions) options = make_options();
    g_test_message("seed %u", seed);
    g_autoptr(EmberProfile) profile = make_profile(random);
    options->width = g_rand_int_range(random, EMBER_EXPORT_MIN_WIDTH, 3000);
    options->state.style.compact = seed % 3 == 0;
    g_autoptr(EmberProfile) reopened = reopen(profile, options, seed % 5 == 0);
    assert_same_tree(profile, reopened);
  }
}

static void
test_deep_stack(void)
{
  g_autoptr(GString) lines = g_string_new("wide 1000000000\n");
  for (guint i = 0; i < 100000; i++)
    g_string_append_printf(lines, "f%u;", i % 7);
  g_string_append(lines, "leaf 1\n");

  g_autoptr(EmberExportOptions) options = make_options();
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(EmberProfile) reopened = reopen(profile, options, FALSE);
  assert_same_tree(profile, reopened);
}

/* Its folds and common callees are for the eye alone. */
static void
test_compact(void)
{
  g_autoptr(GString) lines = g_string_new("a;b;c;side 10\n");
  for (guint i = 0; i < 1000; i++)
    g_string_append_printf(lines,
                           "a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p;q;r;s;t;u;v;w;x;y;z;job%u;now 2\n", i);

  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  options->state.style.compact = TRUE;
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(EmberProfile) reopened = reopen(profile, options, FALSE);
  assert_same_tree(profile, reopened);
}

static void
test_own_count_name(void)
{
  g_autoptr(EmberExportOptions) options = make_options();
  options->count_name = g_strdup("ms");
  options->title = g_strdup("Waits <all>");
  g_autoptr(EmberProfile) profile = ember_test_profile("main 2\nmain;wait 3\n");
  g_autoptr(EmberProfile) reopened = reopen(profile, options, FALSE);
  ember_assert_stacks(reopened, NULL, "main 2000000\nmain;wait 3000000\n");
  g_assert_cmpstr(reopened->title, ==, "Waits <all>");
}

static void
test_frame_list(void)
{
  g_autoptr(EmberExportOptions) options = make_options();
  g_autoptr(EmberProfile) list = ember_test_load_file("frame-list", "threads.txt");
  g_autoptr(EmberProfile) reopened = reopen(list, options, FALSE);
  g_assert_cmpint(reopened->structure, ==, EMBER_STRUCTURE_NONE);
  g_assert_cmpint(reopened->metrics[0].total, ==, 2000);
  g_assert_cmpint(ember_test_figures(reopened, NULL, "sha-256").total, ==, 300);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/round-trip/random-profiles", test_random_profiles);
  g_test_add_func("/round-trip/deep-stack", test_deep_stack);
  g_test_add_func("/round-trip/own-count-name", test_own_count_name);
  g_test_add_func("/round-trip/frame-list", test_frame_list);
  g_test_add_func("/round-trip/compact", test_compact);
  return g_test_run();
}
