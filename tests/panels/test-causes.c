/* From the panels to a cause: findings, hotspots, own code, locks and labels. */
#include "model/profile/ember-profile-builder.h"
#include "tests/panels/ember-test-fixture.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/common/ember-own-code-actions.h"
#include "widgets/panels/ember-event-view.h"
#include "widgets/panels/ember-frame-panel.h"
#include "widgets/panels/ember-threads-panel.h"

#define MS G_GINT64_CONSTANT(1000000)

enum {
  CPU,
  WAIT
};

/* `labels` are keys and values in turn. */
static EmberSampleId
add_sample(EmberProfileBuilder *builder, EmberThreadId thread, const char *path,
           const char *const *labels)
{
  g_auto(GStrv) names = g_strsplit(path, ";", -1);
  EmberStackId stack = EMBER_ROOT;
  EmberLabelId ids[2];
  guint count = 0;

  for (char **name = names; *name; name++)
    stack = ember_profile_builder_stack(
        builder, stack, ember_profile_builder_named_frame(builder, ember_text(*name)));
  for (; labels && *labels; labels += 2)
    ids[count++] =
        ember_profile_builder_label(builder, ember_text(labels[0]), ember_text(labels[1]));
  EmberSampleId sample = ember_profile_builder_sample(builder, stack, thread);
  if (count > 0)
    ember_profile_builder_set_labels(builder, sample,
                                     ember_profile_builder_label_set(builder, ids, count));
  return sample;
}

static void
add_wait(EmberProfileBuilder *builder, EmberThreadId thread, const char *owner, gint64 from,
         gint64 to)
{
  EmberSampleId sample = add_sample(builder, thread, "serve;post",
                                    (const char *[]){"class", "Ledger", "owner", owner, NULL});
  ember_profile_builder_add_value(builder, sample, WAIT, (to - from) * MS);
  ember_profile_builder_set_time(builder, sample, from * MS, (to - from) * MS);
}

static void
add_tick(EmberProfileBuilder *builder, EmberThreadId thread, const char *path, gint64 time)
{
  EmberSampleId sample = add_sample(builder, thread, path, NULL);
  ember_profile_builder_add_value(builder, sample, CPU, 1);
  ember_profile_builder_set_time(builder, sample, time * MS, 0);
}

static EmberProfile *
new_lock_profile(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberThreadId flusher = ember_profile_builder_thread(builder, ember_text("flusher"), 7, 8);
  EmberThreadId one = ember_profile_builder_thread(builder, ember_text("worker"), 7, 9);
  EmberThreadId two = ember_profile_builder_thread(builder, ember_text("worker"), 7, 10);

  ember_profile_builder_metric(builder, "cpu", EMBER_UNIT_SAMPLES, NULL);
  ember_profile_builder_metric(builder, "wait", EMBER_UNIT_NANOSECONDS, NULL);
  ember_profile_builder_set_measure(builder, WAIT, EMBER_MEASURE_LOCKS);
  ember_profile_builder_set_spread(builder, WAIT);
  add_tick(builder, flusher, "rest", 0);
  add_wait(builder, one, "flusher", 100, 590);
  /* This one queued behind the first, which hands the lock over but is not to blame. */
  add_wait(builder, two, "worker", 200, 600);
  add_wait(builder, one, "worker", 700, 810);
  /* The first two fall where both wait, and count once. The last falls in another owner's wait. */
  add_tick(builder, flusher, "flush;write", 210);
  add_tick(builder, flusher, "flush;checksum", 220);
  add_tick(builder, flusher, "flush;checksum;std::accumulate", 400);
  add_tick(builder, flusher, "flush;checksum", 500);
  add_tick(builder, one, "serve", 450);
  add_tick(builder, flusher, "rest", 800);
  return ember_profile_builder_finish(builder, NULL);
}

static const EmberCallTree *
get_tree(EmberFixture *fixture)
{
  ember_fixture_settle(fixture);
  return ember_analysis_get_tree(fixture->analysis);
}

static void
press(EmberFixture *fixture, const char *label)
{
  ember_fixture_expect(fixture, label);
  g_signal_emit_by_name(ember_fixture_find(fixture, GTK_TYPE_BUTTON, label), "clicked");
  ember_fixture_settle(fixture);
}

/* The figures of events stay in sight while new ones are worked out, and so do their buttons. */
static void
press_while_stale(EmberFixture *fixture, const char *label)
{
  g_autoptr(EmberQuery) before = ember_query_copy(get_tree(fixture)->query);
  ember_event_view_update(ember_fixture_find(fixture, EMBER_TYPE_EVENT_VIEW, NULL));
  g_signal_emit_by_name(ember_fixture_find(fixture, GTK_TYPE_BUTTON, label), "clicked");
  WAIT_UNTIL(!ember_query_equal(get_tree(fixture)->query, before));
}

static void
test_lock(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(ember_frame_panel_new, new_lock_profile());
  ember_fixture_expect(fixture, "1 s waiting for Ledger");
  press(fixture, "Show Where");
  g_assert_cmpstr(get_tree(fixture)->query->leaf_key, ==, "class");

  ember_fixture_click_row(fixture, 0, FALSE);
  ember_fixture_expect(fixture, "\n>post|100.00%|");
  ember_fixture_expect(fixture, "3 events, 333 ms on average, the longest 490 ms");
  ember_fixture_expect(
      fixture,
      "Held by flusher for 89.00% of the wait. It was then in:\nchecksum 75.00%\nwrite 25.00%|");

  press_while_stale(fixture, "Show Holder");
  g_assert_cmpstr(get_tree(fixture)->metric->name, ==, "cpu");
  g_assert_null(get_tree(fixture)->query->leaf_key);
  g_assert_cmpint(ember_call_tree_get_total(get_tree(fixture)), ==, 4);

  ember_analysis_undo(fixture->analysis);
  ember_fixture_expect(fixture, "post|100.00%|");
  ember_fixture_click_row(fixture, 0, FALSE);
  ember_fixture_expect(fixture, "3 events, 333 ms on average");
  press_while_stale(fixture, "Go to Longest");
  g_assert_true(
      ember_range_equal(get_tree(fixture)->query->range, (EmberRange){TRUE, 100 * MS, 590 * MS}));
  ember_fixture_expect(fixture, "1 event, 490 ms on average");
}

static void
test_leaf_can_be_removed(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(ember_frame_panel_new, new_lock_profile());
  press(fixture, "Show Where");
  g_autoptr(EmberQuery) query = ember_query_copy(get_tree(fixture)->query);
  g_clear_pointer(&query->leaf_key, g_free);
  ember_analysis_set_query(fixture->analysis, query);
  query->inverted = TRUE;
  ember_analysis_set_query(fixture->analysis, query);
  g_assert_null(get_tree(fixture)->query->leaf_key);
}

static void
test_own_code(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(
      ember_frame_panel_new,
      ember_test_profile("app.Main.run;app.Auth.verify;util.Sha.compress 3\napp.Main.run 1\n"));
  ember_own_code_actions_insert(fixture->widget, fixture->analysis);
  ember_fixture_expect(fixture, "\nSha.compress|75.00%|3 samples|");
  ember_fixture_click_row(fixture, 0, FALSE);

  ember_fixture_act(fixture, "own-code.remove-package");
  ember_fixture_expect(fixture, "\nAuth.verify|75.00%|mostly in Sha.compress|");
  ember_fixture_act(fixture, "own-code.add-function");
  ember_fixture_expect(fixture, "Sha.compress|75.00%|3 samples|");
  ember_analysis_undo(fixture->analysis);
  ember_fixture_expect(fixture, "mostly in Sha.compress|");
  ember_fixture_act(fixture, "own-code.reset");
  ember_fixture_expect(fixture, "Sha.compress|75.00%|3 samples|");
}

/* Without threads. A weight per endpoint, "/0", "/1"…, and the last for samples without one. */
static EmberProfile *
new_endpoint_profile(const gint64 *weights, guint count)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);

  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  for (guint i = 0; i < count; i++) {
    g_autofree char *endpoint = g_strdup_printf("/%u", i);
    g_autofree char *path = g_strdup_printf("serve;f%u", i % 8);
    EmberSampleId sample =
        add_sample(builder, EMBER_NONE, path,
                   i + 1 < count ? (const char *[]){"endpoint", endpoint, NULL} : NULL);
    ember_profile_builder_add_value(builder, sample, 0, weights[i]);
  }
  return ember_profile_builder_finish(builder, NULL);
}

static void
test_values(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_threads_panel_new, new_endpoint_profile((gint64[]){2, 5, 3}, 3));
  ember_fixture_expect(fixture,
                       "\n><All values>|100.00%|3 values||\n/1|50.00%|5 samples||\n<None>|30.00%|");
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "serve;f1"));
  ember_fixture_expect(fixture, "\n/1|50.00%|5 samples|100.00%|\n<None>|30.00%|3 samples|0.00%|");

  ember_fixture_click_row(fixture, 2, FALSE);
  g_assert_cmpint(ember_call_tree_get_total(get_tree(fixture)), ==, 3);
  ember_fixture_click_row(fixture, 3, TRUE);
  g_assert_cmpint(ember_call_tree_get_total(get_tree(fixture)), ==, 5);
  ember_fixture_expect(fixture, "\n/1|50.00%|");
  ember_fixture_expect(fixture, "\n>/0|20.00%|");
  ember_fixture_click_row(fixture, 0, FALSE);
  g_assert_cmpuint(get_tree(fixture)->query->where->len, ==, 0);
}

static void
test_many_values(void)
{
  g_autofree gint64 *weights = g_new(gint64, 100001);
  for (guint i = 0; i <= 100000; i++)
    weights[i] = 1;
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_threads_panel_new, new_endpoint_profile(weights, 100001));
  GtkEditable *filter = ember_fixture_find(fixture, GTK_TYPE_SEARCH_ENTRY, NULL);

  ember_fixture_expect(fixture, "<All values>");
  gtk_editable_set_text(filter, "/9999");
  ember_fixture_expect(fixture, "|11 of 100");
  g_signal_emit_by_name(filter, "activate");
  g_assert_cmpint(ember_call_tree_get_total(get_tree(fixture)), ==, 11);
}

static void
test_values_by_change(void)
{
  g_autoptr(EmberProfile) before = new_endpoint_profile((gint64[]){4000, 3000, 2000, 500, 500}, 5);
  /* Recorded for twice as long. "/3" doubled, and "/0" moved by chance. */
  g_autoptr(EmberFixture) fixture = ember_fixture_new(
      ember_threads_panel_new, new_endpoint_profile((gint64[]){8020, 5980, 4000, 2000, 1000}, 5));
  ember_analysis_set_baseline(fixture->analysis, before);
  ember_fixture_expect(fixture, "5 values||\n/3|+5");
}

static EmberProfile *
new_list_of_processes(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberThreadId java =
      ember_profile_builder_thread(builder, ember_text("java-7"), 7, EMBER_UNKNOWN);

  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  ember_profile_builder_set_thread_origin(builder, java, EMBER_THREAD_FRAME);
  ember_profile_builder_add_value(builder, add_sample(builder, java, "java-7", NULL), 0, 95);
  ember_profile_builder_add_value(builder, add_sample(builder, EMBER_NONE, "copy", NULL), 0, 30);
  ember_profile_builder_set_total(builder, 0, (EmberDecimal){100, 0});
  return ember_profile_builder_finish(builder, NULL);
}

static void
test_processes_are_no_hotspots(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_frame_panel_new, new_list_of_processes());
  ember_fixture_expect(fixture, "Widest Frames|\ncopy|30.00%|");
  g_assert_false(ember_fixture_shows(fixture, "java-7"));
}

static void
test_thread_titles(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(ember_threads_panel_new, new_lock_profile());
  ember_fixture_expect(fixture, "\nflusher|85.71%|");
  ember_fixture_expect(fixture, "\nworker [9]|14.29%|");
}

int
main(int argc, char **argv)
{
  ember_fixture_init(&argc, &argv);
  g_test_add_func("/causes/lock", test_lock);
  g_test_add_func("/causes/leaf-can-be-removed", test_leaf_can_be_removed);
  g_test_add_func("/causes/own-code", test_own_code);
  g_test_add_func("/causes/values", test_values);
  g_test_add_func("/causes/many-values", test_many_values);
  g_test_add_func("/causes/values-by-change", test_values_by_change);
  g_test_add_func("/causes/thread-titles", test_thread_titles);
  g_test_add_func("/causes/processes-are-no-hotspots", test_processes_are_no_hotspots);
  return g_test_run();
}
