/* Folded stacks. */
#include "tests/support/ember-test-formats.h"

static EmberProfile *
load(const char *content)
{
  return ember_test_load("folded", ember_text(content));
}

static void
assert_reads_as(const char *content, const char *expected)
{
  g_autoptr(EmberProfile) profile = load(content);

  ember_test_assert_stacks(profile, NULL, expected);
  g_assert_cmpuint(profile->baseline_metric, ==, EMBER_NONE);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_file(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("folded", "plain.folded");
  EmberFunctionId fault = ember_test_function(profile, "page_fault");

  g_assert_cmpuint(profile->n_samples, ==, 7);
  g_assert_cmpuint(profile->metrics[0].decimals, ==, 1);
  g_assert_cmpint(profile->metrics[0].total, ==, 285);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  g_assert_cmpint(profile->functions[fault].kind, ==, EMBER_KIND_KERNEL);
  ember_test_function(profile, "core::array::<impl Default for [u8; 32]>::default");
}

static void
test_syntax(void)
{
  assert_reads_as("a b;c d 2\na b;c d 3.\n", "a b;c d 5\n");
  assert_reads_as("# interval: 100\n// total 5\n#mode 1\n#0;a 1\n", "#0;a 1\n");
  assert_reads_as("a;b 1\na;;b 2\n;a;b; 4\n", "a;b 7\n");
  assert_reads_as("main 5\nidle 3\n", "idle 3\nmain 5\n");
  assert_reads_as("a;b 1e3\na;c 0\n", "a;b 1000\n");
}

/* Callers are shared with the line before only where their whole names match. */
static void
test_shared_callers(void)
{
  g_autoptr(EmberProfile) arrays = load("a;[T;b 1\na;[T; N];b 1\na;[T;b 1\n");

  assert_reads_as("a;b;c 1\na;b 2\na;bc;d 4\na;b;c;d 8\na 16\nab;c 32\na;b;c 64\n",
                  "a 16\na;b 2\na;b;c 65\na;b;c;d 8\na;bc;d 4\nab;c 32\n");
  g_assert_cmpint(ember_test_figures(arrays, NULL, "[T; N]").total, ==, 1);
  g_assert_cmpint(ember_test_figures(arrays, NULL, "[T").total, ==, 2);
}

static void
test_order(void)
{
  g_autoptr(EmberProfile) profile = load("a;z 1 1\na;b 2\na;z 1 3\n");
  static const gint64 values[] = {1, 2, 3};

  g_assert_cmpmem(profile->metrics[0].values, profile->n_samples * sizeof(gint64), values,
                  sizeof values);
  g_assert_cmpuint(profile->sample_stack[0], ==, profile->sample_stack[2]);
}

static void
test_two_counts(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("folded", "two-counts.folded");
  const EmberMetric *before = &profile->metrics[profile->baseline_metric];

  g_assert_cmpint(before->total, ==, 160);
  g_assert_cmpint(profile->metrics[profile->default_metric].total, ==, 335);
  g_assert_cmpint(ember_test_figures(profile, before->name, "knead").total, ==, 100);
  g_assert_cmpint(ember_test_figures(profile, NULL, "knead").total, ==, 300);
  assert_reads_as("shard 12 7\na;level 3 4\na;b 2\n", "a;b 2\na;level 3 4\nshard 12 7\n");
}

static void
test_nearly_two_counts(void)
{
  g_autoptr(GString) content = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;

  for (guint i = 0; i < 30; i++)
    g_string_append_printf(content, "a;f%u 1 2\n", i);
  profile = load(g_string_append(content, "a;g 1")->str);
  g_assert_cmpuint(profile->baseline_metric, ==, EMBER_NONE);
  ember_test_assert_warning(profile, 31, "two counts");
}

static void
test_bad_counts(void)
{
  g_autoptr(EmberProfile) profile =
      load("a;b 5\na;c NaN\na;d inf\na;e 99999999999999999999\na;f\na;g -2\na;h 0x10\n");

  g_assert_cmpint(profile->metrics[0].total, ==, 3);
  g_assert_true(profile->metrics[0].has_negatives);
  for (guint line = 2; line <= 4; line++)
    ember_test_assert_warning(profile, line, "too large or not a number");
  ember_test_assert_warning(profile, 5, "does not end in a count");
  ember_test_assert_warning(profile, 7, "does not end in a count");
  ember_test_refuse(NULL, ember_text("a;b 2000000000000000000\na;c 2000000000000000000\n"),
                    EMBER_ERROR_LIMIT, "too large");
  ember_test_refuse(NULL, ember_text("a;b 0\n"), EMBER_ERROR_EMPTY, "no samples");
}

static void
test_stated_unit(void)
{
  g_autoptr(EmberProfile) wall =
      load("# austin: 3.7.0\n# interval: 100\n# mode: wall\n\nP1;T0:1;a.py:f:2 1085\n");
  g_autoptr(EmberProfile) memory = load("# austin: 3.7.0\n# mode: memory\nP1;T0:1;a.py:f:2 4096\n");
  g_autoptr(EmberProfile) other = load("# by hand\n# mode: wall\na;b 3\n");

  g_assert_cmpstr(wall->metrics[0].name, ==, "wall");
  g_assert_cmpstr(wall->metrics[0].label, ==, "µs");
  g_assert_cmpint(wall->metrics[0].unit, ==, EMBER_UNIT_COUNT);
  g_assert_cmpint(wall->metrics[0].total, ==, 1085);
  g_assert_cmpint(memory->metrics[0].unit, ==, EMBER_UNIT_BYTES);
  g_assert_cmpint(other->metrics[0].unit, ==, EMBER_UNIT_SAMPLES);
  g_assert_cmpstr(wall->metrics[0].measure, ==, EMBER_MEASURE_WALL);
  g_assert_cmpstr(other->metrics[0].measure, ==, EMBER_MEASURE_UNSTATED);
}

static void
test_deep_stack(void)
{
  const guint depth = 100000;
  g_autoptr(GString) content = g_string_new("main");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(GError) error = NULL;
  EmberLimits limits = *ember_limits_get_default();

  for (guint i = 1; i < depth; i++)
    g_string_append(content, ";again");
  profile = load(g_string_append(content, " 1\n")->str);
  g_assert_cmpuint(profile->n_stacks, ==, depth + 1);

  limits.most[EMBER_LIMIT_DEPTH] = depth - 1;
  g_assert_null(ember_test_try_load(ember_text(content->str),
                                    &(EmberLoadOptions){.limits = &limits}, &error));
  g_assert_nonnull(strstr(error->message, "--max-depth"));
}

#define STACKS "main;a 20\nmain;b 4\n"

static void
test_other_text(void)
{
  static const char *const lines[] = {
      "Recorded 3 March 2024\n",
      "Tue Mar  5 10:00:01 UTC 2024\n",
      "Samples taken: 1200\n",
      "Sampling at a rate of 99\n",
      "Total 24\n",
      "TOTAL\t24\n",
      "Total: 31\n",
      "me@box:~$ head -n 20\n",
      "$ cd out; sleep 5\n",
      "$ grep 'main;a' out | tail -n 3\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
    g_autofree char *above = g_strconcat(lines[i], STACKS, NULL);
    g_autofree char *below = g_strconcat(STACKS, lines[i], NULL);
    g_autoptr(EmberProfile) first = load(above);
    g_autoptr(EmberProfile) last = load(below);

    ember_test_assert_stacks(first, NULL, STACKS);
    ember_test_assert_warning(first, 1, "Skipped");
    ember_test_assert_stacks(last, NULL, STACKS);
    ember_test_assert_warning(last, 3, "Skipped");
  }
}

static void
test_sums(void)
{
  g_autoptr(EmberProfile) joined =
      load(STACKS "Total 24\nRecorded 4 May 2024\nmain;a 3\nTotal 3\n");
  g_autoptr(EmberProfile) compared = load("Recorded 3 March 2024\na;b 1 2\na;c 3 4\nTotal 4 6\n");
  g_autoptr(EmberProfile) other = load(STACKS "Total 7\n");

  ember_test_assert_stacks(joined, NULL, "main;a 23\nmain;b 4\n");
  ember_test_assert_stacks(compared, "before", "a;b 1\na;c 3\n");
  ember_test_assert_stacks(other, NULL, "Total 7\n" STACKS);
  ember_test_assert_warning(other, 3, "counts as a stack");
  assert_reads_as("Total;a 5\nTotal 5\n", "Total 5\nTotal;a 5\n");
}

static void
test_stacks_like_text(void)
{
  static const char *const lines[] = {
      "Worker@1b2c <main> run;a 900\n",
      "Worker@1b2c <main> run 900\n",
      "$ (q.js:1);each 3\n",
      "VM Periodic Task Thread 2\n",
      "Isolated Web Co 3\n",
      "crc(unsigned int, char const*) 6\n",
      "block in run 2\n",
      "Pool for reading 1\nPool for reading;read 2\n",
      "idle 24\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
    g_autofree char *above = g_strconcat(lines[i], STACKS, NULL);
    g_autofree char *below = g_strconcat(STACKS, lines[i], NULL);
    g_autoptr(EmberProfile) first = load(above);
    g_autoptr(EmberProfile) last = load(below);
    g_autofree char *stacks = ember_test_fold(first, NULL, EMBER_GROUP_NONE);

    g_assert_cmpuint(first->n_samples, ==, strstr(lines[i], "Pool") ? 4 : 3);
    g_assert_cmpuint(first->warnings->len + last->warnings->len, ==, 0);
    ember_test_assert_stacks(last, NULL, stacks);
  }
}

static void
test_wide_range(void)
{
  static const char *const orders[] = {"m;a 2400000000\nm;b 0.333333333\n",
                                       "m;b 0.333333333\nm;a 2400000000\n"};
  g_autoptr(EmberProfile) tiny = load("m;a 1e-10\nm;b 0.0000000003\n");
  g_autoptr(EmberProfile) compared = load("m;a 2400000000 1\nm;b 1 0.333333333\n");

  for (gsize i = 0; i < G_N_ELEMENTS(orders); i++) {
    g_autoptr(EmberProfile) profile = load(orders[i]);

    g_assert_cmpuint(profile->metrics[0].decimals, ==, 8);
    g_assert_cmpint(ember_test_figures(profile, NULL, "b").self, ==, 33333333);
    g_assert_cmpint(profile->metrics[0].total, ==, 240000000033333333);
  }
  g_assert_cmpuint(tiny->metrics[0].decimals, ==, 10);
  g_assert_cmpint(ember_test_figures(tiny, NULL, "b").self, ==, 3);
  g_assert_cmpuint(compared->metrics[0].decimals, ==, 8);
  g_assert_cmpuint(compared->metrics[1].decimals, ==, 8);
  g_assert_cmpint(ember_test_figures(compared, NULL, "b").self, ==, 33333333);
}

static void
test_joined_and_pasted(void)
{
  assert_reads_as("\ufeffm;a 1\n\ufeffm;a 2\ufeffm;a\u00a04\nm;\u00b5\uff01 1\n",
                  "m;a 7\nm;\u00b5\uff01 1\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/folded/file", test_file);
  g_test_add_func("/folded/syntax", test_syntax);
  g_test_add_func("/folded/shared-callers", test_shared_callers);
  g_test_add_func("/folded/order", test_order);
  g_test_add_func("/folded/two-counts", test_two_counts);
  g_test_add_func("/folded/nearly-two-counts", test_nearly_two_counts);
  g_test_add_func("/folded/bad-counts", test_bad_counts);
  g_test_add_func("/folded/stated-unit", test_stated_unit);
  g_test_add_func("/folded/deep-stack", test_deep_stack);
  g_test_add_func("/folded/other-text", test_other_text);
  g_test_add_func("/folded/sums", test_sums);
  g_test_add_func("/folded/stacks-like-text", test_stacks_like_text);
  g_test_add_func("/folded/wide-range", test_wide_range);
  g_test_add_func("/folded/joined-and-pasted", test_joined_and_pasted);
  return g_test_run();
}
