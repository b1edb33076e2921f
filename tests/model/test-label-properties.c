/* Holds queries by label and marker against lists of stacks: alone, merged and compared. */
#include "model/combine/ember-combine.h"
#include "model/time/ember-activity.h"
#include "model/time/ember-timeline.h"
#include "model/tree/ember-label-figures.h"
#include "tests/model/ember-naive.h"

/* Merging and comparing change the ids of threads, so the query names none. */
static EmberQuery *
make_query(GRand *rand)
{
  EmberQuery *query = ember_naive_query(rand);

  g_ptr_array_set_size(query->thread_labels, 0);
  if (query->grouping != EMBER_GROUP_COMMAND)
    query->grouping = EMBER_GROUP_NONE;
  ember_naive_add_labels(rand, query);
  return query;
}

static gint64
weigh_value(const GArray *samples, const char *value)
{
  gint64 total = 0;

  EMBER_NAIVE_EACH (sample, samples)
    total += !value || g_str_equal(sample->k, value) ? sample->weight : 0;
  return total;
}

static void
assert_answer(EmberProfile *profile, const EmberQuery *query, const GArray *samples,
              const GArray *before)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  g_autoptr(GArray) values =
      ember_call_tree_weigh_labels(tree, ember_profile_find_key(profile, "k", NULL), NULL, FALSE);
  gint64 total = 0;

  g_assert_true(ember_profile_check(profile, NULL));
  ember_naive_assert_view_tree(view_tree, samples, before);
  for (guint i = 0; i < values->len; i++) {
    const EmberLabelFigures *figures = &g_array_index(values, EmberLabelFigures, i);

    g_assert_cmpint(figures->total, ==, weigh_value(samples, figures->label->value));
    g_assert_cmpint(figures->baseline, ==, before ? weigh_value(before, figures->label->value) : 0);
    total += figures->total;
  }
  g_assert_cmpint(total, ==, weigh_value(samples, NULL));
  g_assert_cmpint(total, ==, ember_call_tree_weigh_metric(tree, tree->metric));
}

static void
check_one(GRand *rand)
{
  g_auto(EmberNaiveRun) run = ember_naive_run(rand);
  g_autoptr(EmberQuery) query = make_query(rand);
  g_autoptr(GArray) samples = ember_naive_run_apply(&run, query);
  g_autoptr(EmberProfile) once = ember_profile_reverse(run.profile, NULL, NULL, NULL);
  g_autoptr(EmberProfile) twice = ember_profile_reverse(once, NULL, NULL, NULL);

  assert_answer(run.profile, query, samples, NULL);
  assert_answer(twice, query, samples, NULL);
}

static void
check_reuse(GRand *rand)
{
  g_auto(EmberNaiveRun) run = ember_naive_run(rand);
  g_autoptr(EmberCallTree) tree = NULL;

  for (guint step = 0; step < 6; step++) {
    g_autoptr(EmberQuery) query = ember_query_new();

    ember_naive_add_labels(rand, query);
    g_autoptr(EmberCallTree) previous = g_steal_pointer(&tree);
    g_autoptr(GArray) samples = ember_naive_run_apply(&run, query);
    tree = ember_call_tree_new(run.profile, query, previous, NULL, NULL);
    g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
    ember_naive_assert_view_tree(view_tree, samples, NULL);
  }
}

static void
check_time(GRand *rand)
{
  g_auto(EmberNaiveRun) run = ember_naive_run(rand);
  g_autoptr(EmberQuery) query = make_query(rand);
  g_autoptr(EmberCallTree) tree = ember_test_tree(run.profile, query);
  EmberBuckets buckets = ember_buckets_of_length(run.profile, g_rand_int_range(rand, 3, 30));
  g_autoptr(EmberActivity) activity = ember_activity_new(tree, buckets, NULL, NULL);

  for (guint i = 0; i < buckets.count; i++) {
    query->range = ember_buckets_get_range(buckets, i);
    g_autoptr(GArray) samples = ember_naive_run_apply(&run, query);
    g_assert_cmpint(activity->weights[i], ==, weigh_value(samples, NULL));
  }

  /* Weighed by their length, the samples that are kept must cover every slice. */
  query->range.is_set = FALSE;
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  EMBER_NAIVE_EACH (sample, run.samples)
    sample->weight = sample->weight ? MAX(sample->duration, 1) : 0;
  for (guint t = 0; t < timeline->n_tracks; t++)
    for (gsize i = timeline->tracks[t].first; i < timeline->tracks[t].last; i++) {
      gint64 end = timeline->axis == EMBER_AXIS_EXACT ? timeline->end[i] : 0, kept = 0;

      query->range = (EmberRange){TRUE, timeline->start[i], MAX(end, timeline->start[i] + 1)};
      g_autoptr(GArray) samples = ember_naive_run_apply(&run, query);
      EMBER_NAIVE_EACH (sample, samples)
        kept += sample->thread == timeline->tracks[t].thread ? sample->weight : 0;
      g_assert_cmpint(kept, >=, query->range.to - query->range.from);
    }
}

static EmberProfile *
merge(const EmberNaiveRun *a, const EmberNaiveRun *b, const EmberQuery *query, GArray **samples)
{
  g_autoptr(GArray) more = ember_naive_run_apply(b, query);

  *samples = g_array_append_vals(ember_naive_run_apply(a, query), more->data, more->len);
  return ember_profile_merge((EmberProfile *[]){a->profile, b->profile}, (const char *[]){"a", "b"},
                             2, NULL, NULL);
}

static void
check_combined(GRand *rand)
{
  g_auto(EmberNaiveRun) a = ember_naive_run(rand);
  g_auto(EmberNaiveRun) b = ember_naive_run(rand);
  g_auto(EmberNaiveRun) c = ember_naive_run(rand);
  g_autoptr(EmberQuery) query = make_query(rand);
  g_autoptr(GArray) both = NULL;
  g_autoptr(EmberProfile) merged = merge(&a, &b, query, &both);
  g_autoptr(GArray) only_b = ember_naive_run_apply(&b, query);
  g_autoptr(GArray) only_c = ember_naive_run_apply(&c, query);
  g_autoptr(EmberProfile) forward =
      ember_profile_compare(merged, c.profile, NULL, query->grouping, NULL, NULL);
  g_autoptr(EmberProfile) backward =
      ember_profile_compare(c.profile, merged, NULL, query->grouping, NULL, NULL);

  assert_answer(merged, query, both, NULL);
  assert_answer(forward, query, only_c, both);
  assert_answer(backward, query, both, only_c);
  g_ptr_array_add(query->where, g_strdup("file=b"));
  assert_answer(merged, query, only_b, NULL);
  assert_answer(backward, query, only_b, g_array_set_size(only_c, 0));
}

static void
check_slow_against_fast(GRand *rand)
{
  g_auto(EmberNaiveRun) run = ember_naive_run(rand);
  g_autoptr(EmberQuery) query = make_query(rand);
  gint64 threshold = g_rand_int_range(rand, 1, 40);

  g_free(query->during.name);
  query->during = (EmberDuring){g_strdup("m"), .too_long = threshold};
  g_autoptr(GArray) fast = ember_naive_run_apply(&run, query);
  query->during = (EmberDuring){query->during.name, .least = threshold};
  query->baseline_during.too_long = threshold;
  g_autoptr(GArray) slow = ember_naive_run_apply(&run, query);
  assert_answer(run.profile, query, slow, fast);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_naive_add_test("/labels/one", check_one);
  ember_naive_add_test("/labels/reuse", check_reuse);
  ember_naive_add_test("/labels/time", check_time);
  ember_naive_add_test("/labels/combined", check_combined);
  ember_naive_add_test("/labels/slow-against-fast", check_slow_against_fast);
  return g_test_run();
}
