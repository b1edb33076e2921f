/* What a tab looks at: zoom, selection, search and history across queries and reloads. */
#include "model/base/ember-error.h"
#include "model/session/ember-analysis.h"
#include "tests/support/ember-test-profiles.h"

#define STACKS "t|main;load;read 40\nt|main;draw;read 20\nu|main;draw;fill 139\nu|main;tiny 1"

static void
settle(EmberAnalysis *analysis)
{
  while (ember_analysis_is_busy(analysis))
    g_main_context_iteration(NULL, TRUE);
}

static void
load(EmberAnalysis *analysis, const char *stacks)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(stacks);

  ember_analysis_set_profile(analysis, profile);
  settle(analysis);
}

static EmberAnalysis *
open_stacks(const char *stacks)
{
  EmberAnalysis *analysis = ember_analysis_new();

  load(analysis, stacks);
  return analysis;
}

static EmberBranch *
find(EmberAnalysis *analysis, const char *text)
{
  g_auto(GStrv) path = ember_path_from_string(text);

  return ember_view_tree_resolve(ember_analysis_get_view_tree(analysis), (const char *const *)path);
}

static void
assert_at(EmberAnalysis *analysis, const EmberBranch *branch, const char *expected)
{
  g_auto(GStrv) path = ember_view_tree_dup_path(ember_analysis_get_view_tree(analysis), branch);
  g_autofree char *text = ember_path_to_string((const char *const *)path);

  g_assert_cmpstr(text, ==, expected);
}

static void
assert_view(EmberAnalysis *analysis, const char *zoom, gint64 total)
{
  settle(analysis);
  assert_at(analysis, ember_analysis_get_zoom(analysis), zoom);
  g_assert_cmpint(ember_call_tree_get_total(ember_analysis_get_tree(analysis)), ==, total);
}

static void
assert_selected(EmberAnalysis *analysis, const char *path)
{
  settle(analysis);
  assert_at(analysis, ember_analysis_get_selection(analysis), path);
}

static gboolean
get_flag(EmberAnalysis *analysis, const char *property)
{
  gboolean value;

  g_object_get(analysis, property, &value, NULL);
  return value;
}

static void
drop(EmberAnalysis *analysis, const char *pattern)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));

  ember_query_add_transform(query, EMBER_TRANSFORM_DROP, pattern, FALSE);
  ember_analysis_set_query(analysis, query);
}

static void
test_view_survives(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);

  ember_analysis_zoom_to(analysis, find(analysis, "main;draw;fill"));
  ember_analysis_select(analysis, find(analysis, "main;draw;read"));
  ember_analysis_set_search(analysis, "read", 0);
  drop(analysis, "tiny");
  assert_view(analysis, "main;draw;fill", 199);
  assert_selected(analysis, "main;draw;read");
  g_assert_cmpint(ember_analysis_get_search(analysis)->matched, ==, 60);

  load(analysis, "main;draw 1\nmain;load;read 3\nmain;tiny 9");
  assert_view(analysis, "main;draw", 4);
  assert_selected(analysis, "main;load;read");
  g_assert_cmpfloat(ember_analysis_get_viewport(analysis).right, ==, 0.25);
  g_assert_cmpint(ember_analysis_get_search(analysis)->matched, ==, 3);

  load(analysis, "other 1");
  g_assert_false(ember_analysis_is_zoomed(analysis));
  g_assert_null(ember_analysis_get_selection(analysis));
}

static gint64
get_top_hotspot(EmberAnalysis *analysis)
{
  settle(analysis);
  return ember_analysis_get_hotspots(analysis)->hotspots[0].total;
}

static void
test_hotspots_follow(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);
  g_autoptr(EmberQuery) query = ember_query_new();

  query->inverted = TRUE;
  ember_analysis_set_query(analysis, query);
  g_assert_cmpint(get_top_hotspot(analysis), ==, 139);

  /* The weights are the same, but not whose they are. */
  g_ptr_array_add(query->own, g_strdup("draw"));
  ember_analysis_set_query(analysis, query);
  g_assert_cmpint(get_top_hotspot(analysis), ==, 159);

  g_ptr_array_set_size(query->own, 0);
  ember_analysis_set_query(analysis, query);
  g_assert_cmpint(get_top_hotspot(analysis), ==, 139);
  drop(analysis, "tiny|read");
  g_assert_cmpint(get_top_hotspot(analysis), ==, 139);
  g_assert_cmpuint(ember_analysis_get_hotspots(analysis)->n_hotspots, ==, 1);
}

static void
test_inverting(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);
  g_autoptr(EmberQuery) query = ember_query_new();

  ember_analysis_select_function(analysis,
                                 ember_test_function(ember_analysis_get_profile(analysis), "read"));
  assert_selected(analysis, "main;load;read");
  ember_analysis_zoom_to(analysis, find(analysis, "main;load"));
  query->inverted = TRUE;
  ember_analysis_set_query(analysis, query);
  assert_view(analysis, "", 200);
  assert_selected(analysis, "read");
  ember_analysis_undo(analysis);
  assert_view(analysis, "main;load", 200);
}

static void
test_history(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);

  g_assert_false(get_flag(analysis, "can-go-back"));
  drop(analysis, "tiny");
  settle(analysis);
  ember_analysis_zoom_to(analysis, find(analysis, "main;load"));
  ember_analysis_zoom_to(analysis, find(analysis, "main;draw"));
  ember_analysis_go_back(analysis);
  assert_view(analysis, "main;load", 199);
  ember_analysis_go_forward(analysis);
  ember_analysis_go_forward(analysis);
  assert_view(analysis, "main;draw", 199);

  ember_analysis_undo(analysis);
  assert_view(analysis, "", 200);
  g_assert_false(get_flag(analysis, "can-undo"));
  ember_analysis_redo(analysis);
  assert_view(analysis, "", 199);
  g_assert_false(get_flag(analysis, "can-redo"));
  g_assert_true(get_flag(analysis, "can-go-forward"));
  drop(analysis, "load");
  g_assert_false(get_flag(analysis, "can-go-forward"));
}

static void
test_free_zoom_is_one_step(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);

  ember_analysis_zoom_to(analysis, find(analysis, "main;draw"));
  ember_analysis_set_viewport(analysis, (EmberViewport){0.25, 0.5});
  assert_view(analysis, "main;draw", 200);
  ember_analysis_set_viewport(analysis, (EmberViewport){0.75, 1.25});
  assert_view(analysis, "main", 200);
  ember_analysis_go_back(analysis);
  assert_view(analysis, "main;draw", 200);
  ember_analysis_go_forward(analysis);
  g_assert_cmpfloat(ember_analysis_get_viewport(analysis).left, ==, 0.5);
}

static void
test_stepping(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);
  guint position, count;

  ember_analysis_set_search(analysis, "read|tiny", EMBER_SEARCH_REGEX);
  settle(analysis);
  ember_analysis_step(analysis, EMBER_NONE, 1);
  assert_selected(analysis, "main;load;read");
  g_assert_false(ember_analysis_is_zoomed(analysis));
  ember_analysis_step(analysis, EMBER_NONE, -1);
  assert_view(analysis, "main;tiny", 200);
  g_assert_true(ember_analysis_get_step(analysis, &position, &count));
  g_assert_cmpuint(position, ==, 3);
  g_assert_cmpuint(count, ==, 3);
  ember_analysis_step(analysis, find(analysis, "main;load;read")->function, -1);
  assert_selected(analysis, "main;draw;read");
  ember_analysis_select(analysis, NULL);
  g_assert_false(ember_analysis_get_step(analysis, &position, &count));

  ember_analysis_set_search(analysis, "(", EMBER_SEARCH_REGEX);
  settle(analysis);
  g_assert_null(ember_analysis_get_search(analysis));
  g_assert_error(ember_analysis_get_search_error(analysis), EMBER_ERROR, EMBER_ERROR_PATTERN);
  ember_analysis_set_search(analysis, "", 0);
  g_assert_null(ember_analysis_get_search_error(analysis));
}

static void
count_failure(guint *n_failures)
{
  (*n_failures)++;
}

static void
test_failed_query(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);
  guint n_failures = 0;

  g_signal_connect_swapped(analysis, "failed", G_CALLBACK(count_failure), &n_failures);
  drop(analysis, "(");
  assert_view(analysis, "", 200);
  g_assert_cmpuint(n_failures, ==, 1);
  g_assert_false(ember_query_has_filters(ember_analysis_get_query(analysis)));
  g_assert_false(get_flag(analysis, "can-go-back"));

  /* Zooming while it is being tried leaves no trace of it either. */
  drop(analysis, "(");
  ember_analysis_zoom_to(analysis, find(analysis, "main;load"));
  assert_view(analysis, "main;load", 200);
  g_assert_false(get_flag(analysis, "can-undo"));
  ember_analysis_go_back(analysis);
  assert_view(analysis, "", 200);
  g_assert_cmpuint(n_failures, ==, 2);
}

static void
test_query_adapts_to_reload(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks("java-10/11;f 1\nweb-20/21;f 2");
  g_autoptr(EmberQuery) query = ember_query_new();

  g_ptr_array_add(query->thread_labels, g_strdup("21"));
  ember_analysis_set_query(analysis, query);
  assert_view(analysis, "", 2);

  g_ptr_array_set_size(query->thread_labels, 0);
  g_ptr_array_add(query->thread_labels, g_strdup("java-10/11"));
  ember_analysis_set_query(analysis, query);
  assert_view(analysis, "", 1);
  load(analysis, "java-30/31;f 4\nweb-40/41;f 8");
  assert_view(analysis, "", 4);

  load(analysis, "t@0|f 1\nt@5|f 2");
  ember_query_remove_filters(query);
  query->range = (EmberRange){TRUE, 0, 1};
  ember_analysis_set_query(analysis, query);
  assert_view(analysis, "", 1);
  load(analysis, "f 7");
  assert_view(analysis, "", 7);
  g_assert_false(ember_analysis_get_query(analysis)->range.is_set);
}

static void
test_baseline(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);
  g_autoptr(EmberProfile) baseline = ember_test_profile("main;load;read 7\nmain;gone 3");

  ember_analysis_zoom_to(analysis, find(analysis, "main;load"));
  ember_analysis_set_baseline(analysis, baseline);
  assert_view(analysis, "main;load", 200);
  g_assert_cmpint(ember_analysis_get_zoom(analysis)->baseline_total, ==, 7);

  const EmberProfile *joined = ember_analysis_get_tree(analysis)->profile;
  drop(analysis, "tiny");
  assert_view(analysis, "main;load", 199);
  g_assert_true(ember_analysis_get_tree(analysis)->profile == joined);

  ember_analysis_set_baseline(analysis, NULL);
  assert_view(analysis, "main;load", 199);
  g_assert_null(ember_analysis_get_tree(analysis)->baseline);
}

static void
test_raw_names(void)
{
  g_autoptr(EmberAnalysis) analysis = open_stacks("_Z1fi 1");
  EmberFunctionId function = ember_analysis_get_functions(analysis)->listed[0];

  g_assert_cmpstr(ember_analysis_get_name(analysis, function), ==, "f(int)");
  g_object_set(analysis, "raw-names", TRUE, NULL);
  g_assert_cmpstr(ember_analysis_get_name(analysis, function), ==, "_Z1fi");
}

/* Queries, previews and searches overtake one another, and the last of each is what shows. */
static void
test_last_word(void)
{
  static const char *const targets[] = {"load", "fill", "tiny", "("};
  static const gint64 totals[] = {160, 61, 199}, matches[] = {0, 40, 40};
  g_autoptr(EmberAnalysis) analysis = open_stacks(STACKS);
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);

  for (guint round = 0; round < 500; round++) {
    g_autoptr(EmberQuery) query = ember_query_new();
    gint32 choice = g_rand_int_range(rand, 0, 4);

    ember_query_add_transform(query, EMBER_TRANSFORM_DROP, targets[choice], FALSE);
    (g_rand_boolean(rand) ? ember_analysis_set_query : ember_analysis_preview_query)(analysis,
                                                                                     query);
    ember_analysis_set_search(analysis, round % 5 ? targets[round % 3] : "load", 0);
    if (round % 5 == 0 && choice < 3) {
      assert_view(analysis, "", totals[choice]);
      g_assert_true(ember_analysis_get_search(analysis)->tree == ember_analysis_get_tree(analysis));
      g_assert_cmpint(ember_analysis_get_search(analysis)->matched, ==, matches[choice]);
    }
    g_main_context_iteration(NULL, FALSE);
  }
  settle(analysis);
}

static void
note_release(gpointer is_released, GObject *profile)
{
  g_atomic_int_set((gint *)is_released, TRUE);
  g_main_context_wakeup(NULL);
}

static void
test_closing_while_busy(void)
{
  EmberAnalysis *analysis = open_stacks(STACKS);
  gint is_released = FALSE;

  g_object_weak_ref(G_OBJECT(ember_analysis_get_profile(analysis)), note_release, &is_released);
  ember_analysis_set_search(analysis, "read", 0);
  drop(analysis, "tiny");
  g_assert_true(get_flag(analysis, "busy"));
  g_assert_finalize_object(analysis);
  while (!g_atomic_int_get(&is_released))
    g_main_context_iteration(NULL, TRUE);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/analysis/view-survives", test_view_survives);
  g_test_add_func("/analysis/inverting", test_inverting);
  g_test_add_func("/analysis/hotspots-follow", test_hotspots_follow);
  g_test_add_func("/analysis/history", test_history);
  g_test_add_func("/analysis/free-zoom", test_free_zoom_is_one_step);
  g_test_add_func("/analysis/stepping", test_stepping);
  g_test_add_func("/analysis/failed-query", test_failed_query);
  g_test_add_func("/analysis/query-adapts", test_query_adapts_to_reload);
  g_test_add_func("/analysis/baseline", test_baseline);
  g_test_add_func("/analysis/raw-names", test_raw_names);
  g_test_add_func("/analysis/last-word", test_last_word);
  g_test_add_func("/analysis/closing-while-busy", test_closing_while_busy);
  return g_test_run();
}
