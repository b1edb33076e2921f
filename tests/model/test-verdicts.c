/* What a comparison says of seeded recordings of made-up programs, whose true changes are known. */
#include "model/combine/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "model/tree/ember-changes.h"
#include "tests/support/ember-test-profiles.h"

#include <math.h>

#define N_CALLERS 20
#define N_PAIRS 20
/* The function that changes, and its caller. */
#define TARGET 2
#define TARGET_NAME "f2"
#define CALLER_NAME "c2"

typedef enum {
  COUNTS,        /* folded stacks */
  EQUAL_PERIODS, /* the same as `collapse` writes cpu-clock */
  SUMS,          /* and cycles, whose periods vary */
  TIMED,         /* one by one, as in a cpuprofile */
  N_STYLES,
} Style;

/* main calls c0 to c19, which call f0 and on. Those grow lighter as 1/n. */
typedef struct {
  guint n_functions;
  Style style;
  double target; /* times as slow */
  double caller; /* the same for all that c2 calls */
  double length;
  gboolean is_busy; /* the total follows the length alone */
  double jitter;    /* the standard deviation of each function's logarithm */
  const char *root;
} Run;

#define RUN(...)                                                                                   \
  ((Run){.n_functions = 300, .target = 1, .caller = 1, .length = 1, .root = "main", __VA_ARGS__})
#pragma GCC diagnostic ignored "-Woverride-init"

static GRand *dice;

static double
draw_normal(void)
{
  return sqrt(-2 * log(1 - g_rand_double(dice))) * cos(2 * G_PI * g_rand_double(dice));
}

static double
get_rate(const Run *run, guint function)
{
  return (function == TARGET ? run->target : 1) *
         (function % N_CALLERS == TARGET ? run->caller : 1) / (function + 1);
}

static EmberStackId
call(EmberProfileBuilder *builder, EmberStackId caller, const char *prefix, int number)
{
  char name[32];

  g_snprintf(name, sizeof name, "%s%d", prefix, number);
  return ember_profile_builder_stack(
      builder, caller,
      ember_profile_builder_named_frame(builder, ember_text(number < 0 ? prefix : name)));
}

static gint64
draw_period(Style style)
{
  if (style == COUNTS || style == EQUAL_PERIODS)
    return style == COUNTS ? 1 : 1001001;
  return g_rand_int_range(dice, 800000, 1200000);
}

static EmberProfile *
record(Run run)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberStackId root = call(builder, EMBER_ROOT, run.root, -1);
  double sum = 0;
  gint64 time = 0;

  ember_profile_builder_metric(
      builder, "weight", run.style == TIMED ? EMBER_UNIT_NANOSECONDS : EMBER_UNIT_SAMPLES, NULL);
  ember_profile_builder_set_measure(builder, 0, EMBER_MEASURE_UNSTATED);
  for (guint i = 0; i < run.n_functions; i++)
    sum += run.is_busy ? get_rate(&run, i) : 1.0 / (i + 1);
  for (guint i = 0; i < run.n_functions; i++) {
    double left = 20000 * run.length * get_rate(&run, i) / sum * exp(run.jitter * draw_normal());
    EmberSampleId sample = EMBER_NONE;

    while ((left += log(1 - g_rand_double(dice))) > 0) {
      gint64 period = draw_period(run.style);

      if (sample == EMBER_NONE || run.style == TIMED)
        sample = ember_profile_builder_sample(
            builder, call(builder, call(builder, root, "c", (int)i % N_CALLERS), "f", (int)i),
            EMBER_NONE);
      ember_profile_builder_add_value(builder, sample, 0, period);
      if (run.style == TIMED)
        ember_profile_builder_set_time(builder, sample, time += period, 0);
    }
  }
  return ember_profile_builder_finish(builder, NULL);
}

static EmberProfile *
record_runs(Run run, guint n_runs)
{
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(g_object_unref);
  const char *names[] = {"a", "b", "c", "d", "e"};

  if (n_runs == 1)
    return record(run);
  while (runs->len < n_runs)
    g_ptr_array_add(runs, record(run));
  return ember_profile_merge((EmberProfile **)runs->pdata, names, n_runs, NULL, NULL);
}

typedef struct {
  const char *changed; /* each function with a verdict, sorted: "+c2 +f2 +main" */
  const char *cause;   /* the first */
  double scale;
  double even_change;
  gboolean fails; /* at 1% */
} Answer;

static int
compare_words(gconstpointer a, gconstpointer b)
{
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static gboolean
gives(EmberCallTree *tree, Answer answer)
{
  const EmberComparison *comparison = tree->comparison;
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(GArray) changes = ember_changes_rank(table, FALSE);
  g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
  gboolean fails = comparison->calibration.even_change > 1.01;
  const char *cause = "";

  for (guint i = 0; i < changes->len; i++) {
    const EmberChange *change = &g_array_index(changes, EmberChange, i);

    fails |= ember_change_get_slowdown(tree, change->function) > 1;
    if (change->total.verdict != EMBER_SAME)
      g_ptr_array_add(words, g_strconcat(change->total.verdict > 0 ? "+" : "-",
                                         tree->profile->functions[change->function].name, NULL));
  }
  g_ptr_array_sort(words, compare_words);
  g_ptr_array_add(words, NULL);
  g_autofree char *changed = g_strjoinv(" ", (char **)words->pdata);
  if (comparison->causes->len > 0)
    cause =
        tree->profile->functions[g_array_index(comparison->causes, EmberChange, 0).function].name;

  gboolean is_right = g_pattern_match_simple(answer.changed, changed) &&
                      g_str_equal(cause, answer.cause) && fails == answer.fails &&
                      fabs(log(comparison->scale.factor / answer.scale)) < 0.06 &&
                      fabs(log(comparison->calibration.even_change / answer.even_change)) < 0.06;
  if (!is_right)
    g_test_message("%s; cause %s, scale %g, even change %g, fails %d", changed, cause,
                   comparison->scale.factor, comparison->calibration.even_change, fails);
  return is_right;
}

static void
assert_answer(Run before, Run after, guint n_runs, Answer answer)
{
  guint n_right = 0;

  g_rand_set_seed(dice, 13);
  for (guint i = 0; i < N_PAIRS; i++) {
    g_autoptr(EmberProfile) old = record_runs(before, n_runs);
    g_autoptr(EmberProfile) new = record_runs(after, n_runs);
    g_autoptr(EmberProfile) joined =
        ember_profile_compare(old, new, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);
    g_autoptr(EmberCallTree) tree = ember_test_tree(joined, NULL);

    n_right += gives(tree, answer);
  }
  g_assert_cmpuint(n_right, >=, N_PAIRS - 1);
}

#define SLOWER "+" CALLER_NAME " +" TARGET_NAME " +main", TARGET_NAME
#define FASTER "-" CALLER_NAME " -" TARGET_NAME " -main", TARGET_NAME

static void
test_same_program(gconstpointer data)
{
  Run large = RUN(.style = GPOINTER_TO_UINT(data), .n_functions = 4000);
  Run small = RUN(.style = GPOINTER_TO_UINT(data), .n_functions = 5);

  assert_answer(large, large, 1, (Answer){"", "", 1, 1, FALSE});
  assert_answer(small, small, 1, (Answer){"", "", 1, 1, FALSE});
}

static void
test_changes(gconstpointer data)
{
  Style style = GPOINTER_TO_UINT(data);
  Run before = RUN(.style = style);

  assert_answer(before, RUN(.style = style, .target = 2), 1, (Answer){SLOWER, 1, 1, TRUE});
  assert_answer(before, RUN(.style = style, .target = 2, .length = 3), 1,
                (Answer){SLOWER, 3, 3, TRUE});
  assert_answer(before, RUN(.style = style, .target = 0.1), 1, (Answer){FASTER, 1, 1, FALSE});
  assert_answer(before, RUN(.style = style, .length = 1.5), 1, (Answer){"", "", 1.5, 1.5, TRUE});
}

static void
test_busy_processor(void)
{
  Run before = RUN(.n_functions = 12, .is_busy = TRUE);

  assert_answer(before, RUN(.n_functions = 12, .is_busy = TRUE, .target = 3), 1,
                (Answer){SLOWER, 0.823, 1, TRUE});
  assert_answer(before, RUN(.n_functions = 12, .is_busy = TRUE, .target = 0.1), 1,
                (Answer){FASTER, 1.107, 1, FALSE});
}

static void
test_callers(void)
{
  /* Called more often: it is the cause, and not just its largest callee. */
  assert_answer(RUN(.target = 0.01), RUN(.target = 0.01, .caller = 2), 1,
                (Answer){"+" CALLER_NAME "*+main", CALLER_NAME, 1, 1, TRUE});
  assert_answer(RUN(), RUN(.root = "start"), 1, (Answer){"+start -main", "", 1, 1, FALSE});
}

static void
test_variation_between_runs(void)
{
  Run unsteady = RUN(.n_functions = 40, .jitter = 0.15);

  assert_answer(RUN(.jitter = 0.03), RUN(.jitter = 0.03), 1, (Answer){"", "", 1, 1, FALSE});
  assert_answer(unsteady, unsteady, 4, (Answer){"", "", 1, 1, FALSE});
  assert_answer(RUN(.jitter = 0.02), RUN(.jitter = 0.02, .target = 1.5), 4,
                (Answer){SLOWER, 1, 1, TRUE});
}

static void
assert_texts(const char *before, const char *after, Answer answer)
{
  g_autoptr(EmberProfile) old = ember_test_profile(before);
  g_autoptr(EmberProfile) new = ember_test_profile(after);
  g_autoptr(EmberProfile) joined =
      ember_profile_compare(old, new, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(joined, NULL);

  g_assert_true(gives(tree, answer));
}

static void
test_few_functions(void)
{
  assert_texts("m;f 9500\nm;g 500", "m;f 28500\nm;g 500", (Answer){"+f +m", "f", 1, 1, TRUE});
  assert_texts("m;f 9500\nm;g 500", "m;f 950\nm;g 500", (Answer){"-f -m", "f", 1, 1, FALSE});
  assert_texts("m;f 100\nm;g 100", "m;f 200\nm;g 100", (Answer){"+f +m", "f", 1, 1, TRUE});
  assert_texts("m;f 600\nm;g 200\nm;h 200", "m;f 750\nm;g 125\nm;h 125",
               (Answer){"+f +m", "f", 0.625, 1, TRUE});
  assert_texts("m;f 600\nm;g 200\nm;h 200", "m;f 130\nm;g 435\nm;h 435",
               (Answer){"-f -m", "f", 2.175, 1, FALSE});
  assert_texts("m;f 600\nm;g 400", "m;f 900\nm;g 600", (Answer){"", "", 1.5, 1.5, TRUE});
  assert_texts("m;f 10\nm;g 9", "m;f 14\nm;g 6", (Answer){"", "", 1, 1, FALSE});
  /* The scatter of light functions says nothing of how runs vary. */
  assert_texts("m;f 531\nm;a 1031\nm;b 429\nm;c 340\nm;d 91\nm;e 33\nm;g 25",
               "m;f 866\nm;a 860\nm;b 362\nm;c 261\nm;d 91\nm;e 21\nm;g 28",
               (Answer){"+f +m", "f", 0.83, 1, TRUE});
  /* Fractions are no counts of samples, so every difference stands. */
  assert_texts("f 100\ng 50", "f 100.5\ng 50", (Answer){"+f", "f", 1, 1, FALSE});
}

/* Requests follow one another, with a sample at each tick. Every tenth also rebuilds. */
static void
test_slow_requests(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autoptr(EmberQuery) query = ember_query_new();
  EmberStackId root = call(builder, EMBER_ROOT, "main", -1);
  gint64 time = 0;

  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  for (guint request = 0; request < 100; request++) {
    gint64 length = request % 10 ? 5 : 50;

    ember_profile_builder_marker(builder, ember_text("request"), ember_text(""), EMBER_NONE, time,
                                 length);
    for (gint64 i = 0; i < length; i++) {
      EmberSampleId sample = ember_profile_builder_sample(
          builder, call(builder, root, i < 5 ? "parse" : "rebuild", -1), EMBER_NONE);

      ember_profile_builder_add_value(builder, sample, 0, 1);
      ember_profile_builder_set_time(builder, sample, time++, 0);
    }
  }
  query->during = (EmberDuring){g_strdup("request"), .least = 20};
  query->baseline_during.too_long = 20;
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_assert_true(gives(tree, (Answer){"+main +rebuild", "rebuild", 1.0 / 9, 1, TRUE}));
  g_assert_cmpint(tree->comparison->scale.basis, ==, EMBER_SCALE_MARKERS);
}

int
main(int argc, char **argv)
{
  static const char *const styles[] = {"counts", "equal-periods", "sums", "timed"};

  dice = g_rand_new();

  g_test_init(&argc, &argv, NULL);
  for (Style style = 0; style < N_STYLES; style++) {
    g_autofree char *same = g_strconcat("/verdicts/same-program/", styles[style], NULL);
    g_autofree char *changes = g_strconcat("/verdicts/changes/", styles[style], NULL);

    g_test_add_data_func(same, GUINT_TO_POINTER(style), test_same_program);
    g_test_add_data_func(changes, GUINT_TO_POINTER(style), test_changes);
  }
  g_test_add_func("/verdicts/busy-processor", test_busy_processor);
  g_test_add_func("/verdicts/slow-requests", test_slow_requests);
  g_test_add_func("/verdicts/callers", test_callers);
  g_test_add_func("/verdicts/variation-between-runs", test_variation_between_runs);
  g_test_add_func("/verdicts/few-functions", test_few_functions);
  return g_test_run();
}
