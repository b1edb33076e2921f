/* The timeline's calls, held against those that a plain walk finds. */
#include "model/profile/ember-profile-builder.h"
#include "model/time/ember-calls.h"
#include "model/time/ember-sampling.h"
#include "model/tree/ember-search.h"
#include "tests/time/ember-test-runs.h"

#define N_SEEDS 40
#define DEEPEST 6

static void
collect(const EmberPiece *piece, gpointer pieces)
{
  g_array_append_vals(pieces, piece, 1);
}

static GArray *
sweep_level(const EmberTimeline *timeline, guint track, guint32 level, gint64 grain)
{
  GArray *pieces = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
  ember_sweep_calls(&(EmberSweep){timeline, NULL, track, 0, timeline->extent, grain, level, level},
                    collect, pieces);
  return pieces;
}

/* The node's ancestor at a level, or EMBER_NONE. */
static EmberNodeId
climb_naively(const EmberCallTree *tree, EmberNodeId node, guint32 level)
{
  EmberNodeId path[DEEPEST + 1];
  guint32 depth = 0;
  for (; node != EMBER_NONE && node != EMBER_ROOT; node = tree->shape->parent[node]) {
    if (!tree->profile->functions[tree->shape->function[node]].is_row)
      path[depth++] = node;
  }
  return level <= depth ? path[depth - level] : EMBER_NONE;
}

static void
assert_same_pieces(GArray *found, GArray *expected)
{
  g_assert_cmpuint(found->len, ==, expected->len);
  for (guint i = 0; i < found->len; i++) {
    const EmberPiece *a = &g_array_index(found, EmberPiece, i);
    const EmberPiece *b = &g_array_index(expected, EmberPiece, i);
    g_assert_cmpuint(a->node, ==, b->node);
    g_assert_cmpint(a->start, ==, b->start);
    g_assert_cmpint(a->end, ==, b->end);
  }
}

/* The random runs list each thread's samples backwards. */
static GArray *
merge_naively(const EmberCallTree *tree, EmberThreadId thread, guint32 level)
{
  const EmberProfile *profile = tree->profile;
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
  for (EmberSampleId i = profile->n_samples; i-- > 0;) {
    EmberNodeId node = climb_naively(tree, tree->shape->sample_node[i], level);
    if (profile->sample_thread[i] != thread || node == EMBER_NONE)
      continue;
    gint64 start = profile->sample_time[i];
    gint64 end = start;
    if (profile->sample_duration)
      end += profile->sample_duration[i];
    else if (i > 0 && profile->sample_thread[i - 1] == thread &&
             profile->sample_time[i - 1] < start + 100 * MILLISECOND)
      end = profile->sample_time[i - 1];
    else
      end += ember_sampling_get_interval(tree);

    EmberPiece *last = calls->len ? &g_array_index(calls, EmberPiece, calls->len - 1) : NULL;
    if (last && last->node == node && last->end == start)
      last->end = end;
    else
      collect(&(EmberPiece){level, node, 0, start, end}, calls);
  }
  return calls;
}

static GArray *
list_spans(const EmberCallTree *tree, EmberThreadId thread, guint32 level)
{
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
  for (guint32 i = 0; i < tree->profile->n_spans; i++) {
    const EmberSpan *span = &tree->profile->spans[i];
    EmberNodeId node = tree->shape->span_node[i];
    gboolean is_folded =
        tree->shape->is_folded && tree->shape->is_folded[tree->profile->n_samples + i];
    if (span->thread == thread && !is_folded && node != EMBER_NONE &&
        climb_naively(tree, node, level) == node)
      collect(&(EmberPiece){level, node, 0, span->start, span->end}, calls);
  }
  return calls;
}

static EmberTimeline *
make_random_timeline(guint seed, EmberRunKind kind)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  g_autoptr(EmberProfile) profile = ember_test_random_run(dice, kind);
  g_autoptr(EmberQuery) query = ember_test_random_query(dice);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  return ember_timeline_new(tree, NULL);
}

/* Dropping and folding recursion interrupt a call, so it is no longer one span. */
static gboolean
splits_calls(const EmberQuery *query)
{
  if (query->transforms->len == 0)
    return FALSE;
  EmberTransformType type = g_array_index(query->transforms, EmberTransform, 0).type;
  return type == EMBER_TRANSFORM_DROP || type == EMBER_TRANSFORM_RECURSION;
}

static void
test_against_naive(gconstpointer data)
{
  EmberRunKind kind = GPOINTER_TO_INT(data);
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(EmberTimeline) timeline = make_random_timeline(seed, kind);
    const EmberCallTree *tree = timeline->tree;
    g_assert_cmpuint(timeline->n_tracks, ==, ember_query_filters_threads(tree->query) ? 2 : 3);
    if (kind == EMBER_RUN_TRACE && splits_calls(tree->query))
      continue;
    for (guint track = 0; track < timeline->n_tracks; track++) {
      EmberThreadId thread = timeline->tracks[track].thread;
      for (guint32 level = 1; level <= DEEPEST; level++) {
        g_autoptr(GArray) found = sweep_level(timeline, track, level, 0);
        g_autoptr(GArray) expected =
            (kind == EMBER_RUN_TRACE ? list_spans : merge_naively)(tree, thread, level);
        assert_same_pieces(found, expected);
      }
    }
  }
}

static void
add_to_total(const EmberPiece *piece, gpointer totals)
{
  ((gint64 *)totals)[piece->node] += piece->end - piece->start;
}

static void
test_calls_add_up_to_the_tree(void)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(EmberTimeline) timeline = make_random_timeline(seed, EMBER_RUN_TRACE);
    const EmberCallTree *tree = timeline->tree;
    g_autofree gint64 *totals = g_new0(gint64, tree->shape->n_nodes);
    for (guint track = 0; track < timeline->n_tracks; track++)
      ember_sweep_calls(&(EmberSweep){timeline, NULL, track, 0, timeline->extent, 0, 1, DEEPEST},
                        add_to_total, totals);
    for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++) {
      if (timeline->ancestry.level[node] > 0)
        g_assert_cmpint(totals[node], ==, tree->weights->total[node]);
    }
  }
}

static void
assert_covered(const EmberPiece *call, GArray *pieces, gint64 grain)
{
  for (guint i = 0; i < pieces->len; i++) {
    const EmberPiece *piece = &g_array_index(pieces, EmberPiece, i);
    gboolean may_stand_for_it = piece->node == call->node || call->end - call->start < 5 * grain;
    if (may_stand_for_it && piece->start <= call->start + 2 * grain &&
        piece->end >= call->end - 2 * grain)
      return;
  }
  g_assert_not_reached();
}

static void
test_coarse_sweep(void)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(EmberTimeline) timeline = make_random_timeline(seed, seed % 3);
    guint n_grains = 5 + seed * 8;
    gint64 grain = timeline->extent / n_grains;
    for (guint32 level = 1; level <= DEEPEST; level++) {
      g_autoptr(GArray) exact = sweep_level(timeline, 0, level, 0);
      g_autoptr(GArray) coarse = sweep_level(timeline, 0, level, grain);
      g_assert_cmpuint(coarse->len, <=, 2 * n_grains + 2);
      for (guint i = 0; i < exact->len; i++)
        assert_covered(&g_array_index(exact, EmberPiece, i), coarse, grain);
    }
  }
}

static void
test_walking(void)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(EmberTimeline) timeline = make_random_timeline(seed, seed % 2);
    guint32 level = 1 + seed % 2;
    g_autoptr(GArray) expected = sweep_level(timeline, 0, level, 0);
    g_autoptr(GArray) walked = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
    EmberCall previous = {0};
    for (EmberCall call = ember_call_at(timeline, 0, level, 0, timeline->extent); call.level;
         call = ember_call_get_neighbor(timeline, &call, 1)) {
      collect(&(EmberPiece){level, call.node, 0, call.start, call.end}, walked);
      g_assert_cmpuint(ember_call_get_neighbor(timeline, &call, -1).last, ==, previous.last);
      g_assert_cmpuint(ember_call_at(timeline, 0, level, call.end - 1, 0).first, ==, call.first);
      if (previous.level && previous.end < call.start)
        g_assert_cmpuint(ember_call_at(timeline, 0, level, previous.end, 0).level, ==, 0);
      EmberCall callee = ember_call_get_callee(timeline, &call, seed % 4 < 2 ? 0 : call.end);
      if (callee.level)
        g_assert_cmpuint(timeline->tree->shape->parent[callee.node], ==, call.node);
      previous = call;
    }
    assert_same_pieces(walked, expected);
  }
}

static void
test_hits(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(3);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberSearch) search = ember_search_new(tree, "stall", 0, NULL, NULL, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  g_autoptr(EmberMinima) hits = ember_timeline_find_hits(timeline, search->functions);
  EmberSweep sweep = {timeline, hits, 0, SECOND, 3 * SECOND, MILLISECOND};

  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
  g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
  ember_sweep_hits(&sweep, collect, pieces);
  collect(&(EmberPiece){1, EMBER_NONE, 0, 1400 * MILLISECOND, 1600 * MILLISECOND}, expected);
  collect(&(EmberPiece){1, EMBER_NONE, 0, 2400 * MILLISECOND, 2600 * MILLISECOND}, expected);
  assert_same_pieces(pieces, expected);

  g_array_set_size(pieces, 0);
  sweep.from = 0;
  ember_sweep_leaves(&sweep, collect, pieces);
  g_assert_cmpuint(pieces->len, ==, 7);
  const EmberPiece *second = &g_array_index(pieces, EmberPiece, 1);
  g_assert_cmpuint(tree->shape->function[second->node], ==, ember_test_function(profile, "stall"));
  g_assert_cmpint(second->end - second->start, ==, 200 * MILLISECOND);

  EmberFunctionId stall = ember_test_function(profile, "stall");
  g_assert_cmpint(ember_call_find(timeline, search->marks, stall, SECOND).start, ==,
                  1400 * MILLISECOND);
  g_assert_cmpuint(ember_call_find(timeline, search->marks, stall, 2700 * MILLISECOND).level, ==,
                   0);
}

/* A second of samples with a gap after each: "work" in two of three, and once "rare". */
static EmberTimeline *
make_sparse_timeline(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "cpu-clock", EMBER_UNIT_NANOSECONDS, NULL);
  for (guint i = 0; i < 200; i++) {
    const char *names[] = {"main", i % 3 ? "work" : "poll", i == 99 ? "rare" : NULL, NULL};
    EmberStackId stack = EMBER_ROOT;
    for (const char **name = names; *name; name++)
      stack = ember_profile_builder_stack(
          builder, stack, ember_profile_builder_named_frame(builder, ember_text(*name)));
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, EMBER_NONE);
    ember_profile_builder_add_value(builder, sample, metric, MILLISECOND);
    ember_profile_builder_set_time(builder, sample, 5 * MILLISECOND * i, 0);
  }
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  return ember_timeline_new(tree, NULL);
}

/* Each piece of a level as "name:count", where the count is "one" or "many". */
static void
assert_level(EmberSweep sweep, guint32 level, const char *expected)
{
  const EmberCallTree *tree = sweep.timeline->tree;
  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(EmberPiece));
  g_autoptr(GString) found = g_string_new(NULL);
  sweep.first_level = level;
  ember_sweep_calls(&sweep, collect, pieces);
  for (guint i = 0; i < pieces->len; i++) {
    const EmberPiece *piece = &g_array_index(pieces, EmberPiece, i);
    if (piece->level != level)
      continue;
    if (piece->node == EMBER_NONE) {
      g_string_append(found, "? ");
      continue;
    }
    EmberCall call = ember_piece_get_call(&sweep, piece, (piece->start + piece->end) / 2);
    g_assert_cmpuint(call.node, ==, piece->node);
    g_string_append_printf(found, "%s:%s ",
                           tree->profile->functions[tree->shape->function[piece->node]].name,
                           ember_piece_is_call(&sweep, piece, &call) ? "one" : "many");
  }
  g_assert_cmpstr(g_strchomp(found->str), ==, expected);
}

static void
test_crowds(void)
{
  g_autoptr(EmberTimeline) timeline = make_sparse_timeline();
  EmberSweep sweep = {timeline, NULL, 0, 0, SECOND, 40 * MILLISECOND, 1, 3};
  assert_level(sweep, 1, "main:many");
  assert_level(sweep, 2, "work:many");
  assert_level(sweep, 3, "?");

  g_autoptr(EmberSearch) search = ember_search_new(timeline->tree, "rare", 0, NULL, NULL, NULL);
  g_autoptr(EmberMinima) hits = ember_timeline_find_hits(timeline, search->functions);
  sweep.hits = hits;
  assert_level(sweep, 2, "work:many poll:many work:many");
  assert_level(sweep, 3, "rare:many");

  sweep = (EmberSweep){timeline, NULL, 0, 0, 7 * MILLISECOND, MILLISECOND / 10, 1, 3};
  assert_level(sweep, 1, "main:one main:one");
}

static void
test_sleep_is_not_bridged(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "cpu-clock", EMBER_UNIT_NANOSECONDS, NULL);
  EmberFrameId frame = ember_profile_builder_named_frame(builder, ember_text("tick"));
  EmberStackId stack = ember_profile_builder_stack(builder, EMBER_ROOT, frame);
  for (guint i = 0; i < 20; i++) {
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, EMBER_NONE);
    ember_profile_builder_add_value(builder, sample, metric, MILLISECOND);
    ember_profile_builder_set_time(builder, sample, 50 * MILLISECOND * i, 0);
  }
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  g_autoptr(GArray) calls = sweep_level(timeline, 0, 1, 0);
  g_assert_cmpuint(calls->len, ==, 20);
  g_assert_cmpint(timeline->tracks[0].busy, ==, 20 * MILLISECOND);
}

static void
test_order(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_ordered_run((const char *[]){"a;b", "a;b", "a;c", "a;b", NULL});
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  g_autoptr(GArray) pieces = sweep_level(timeline, 0, 2, 0);
  g_assert_cmpint(timeline->axis, ==, EMBER_AXIS_ORDER);
  g_assert_cmpint(timeline->extent, ==, 4);
  g_assert_cmpuint(pieces->len, ==, 3);
  g_assert_cmpint(g_array_index(pieces, EmberPiece, 1).start, ==, 2);

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_null(ember_timeline_new(tree, cancellable));
}

static void
test_depth_costs_no_slices(void)
{
  g_autoptr(GString) deep = g_string_new("top");
  for (guint i = 1; i < 100000; i++)
    g_string_append(deep, ";f");
  g_autoptr(EmberProfile) profile =
      ember_test_ordered_run((const char *[]){deep->str, "top;g", deep->str, NULL});
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  g_autoptr(GArray) pieces = sweep_level(timeline, 0, 77777, 0);
  g_assert_cmpuint(timeline->n_slices, ==, 3);
  g_assert_cmpuint(timeline->tracks[0].depth, ==, 100000);
  g_assert_cmpuint(pieces->len, ==, 2);
  g_assert_cmpuint(timeline->ancestry.level[g_array_index(pieces, EmberPiece, 1).node], ==, 77777);
}

static void
test_minima(void)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  for (gsize length = 1; length < 3000; length = length * 3 / 2 + 1) {
    guint32 *values = g_new(guint32, length);
    for (gsize i = 0; i < length; i++)
      values[i] = g_rand_int_range(dice, 0, 1000);
    g_autoptr(EmberMinima) minima = ember_minima_new(values, length);

    for (guint32 bound = 0; bound < 200; bound++) {
      gsize from = g_rand_int_range(dice, 0, length);
      gsize to = g_rand_int_range(dice, from, length + 1);
      guint32 least = G_MAXUINT32;
      gsize first = to, last = to;
      for (gsize i = from; i < to; i++) {
        least = MIN(least, values[i]);
        first = values[i] < bound ? MIN(first, i) : first;
        last = values[i] < bound ? i : last;
      }
      g_assert_cmpuint(ember_minima_get_least(minima, from, to), ==, least);
      g_assert_cmpuint(ember_minima_find_first(minima, from, to, bound), ==, first);
      g_assert_cmpuint(ember_minima_find_last(minima, from, to, bound), ==, last);
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/timeline/naive/instants", GINT_TO_POINTER(EMBER_RUN_INSTANTS),
                       test_against_naive);
  g_test_add_data_func("/timeline/naive/intervals", GINT_TO_POINTER(EMBER_RUN_INTERVALS),
                       test_against_naive);
  g_test_add_data_func("/timeline/naive/trace", GINT_TO_POINTER(EMBER_RUN_TRACE),
                       test_against_naive);
  g_test_add_func("/timeline/totals", test_calls_add_up_to_the_tree);
  g_test_add_func("/timeline/coarse", test_coarse_sweep);
  g_test_add_func("/timeline/walking", test_walking);
  g_test_add_func("/timeline/hits", test_hits);
  g_test_add_func("/timeline/crowds", test_crowds);
  g_test_add_func("/timeline/sleep", test_sleep_is_not_bridged);
  g_test_add_func("/timeline/order", test_order);
  g_test_add_func("/timeline/deep", test_depth_costs_no_slices);
  g_test_add_func("/timeline/minima", test_minima);
  return g_test_run();
}
