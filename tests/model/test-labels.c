/* Conditions, markers, counters, addresses and sparse metrics, on profiles made by hand. */
#include "model/base/ember-error.h"
#include "model/combine/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "model/tree/ember-label-figures.h"
#include "tests/support/ember-test-profiles.h"

/* Sample i has the label id=i and the time 1000 + i, and weighs 1 in "samples" and i + 1 in the
 * metric "m(i % 20)". */
static EmberProfile *
build(guint n_samples)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint samples = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  guint32 mapping = ember_profile_builder_mapping(builder, ember_text("/bin/mill"),
                                                  ember_text("c0ffee"), 4096, 8192, 0);
  EmberFunctionId function =
      ember_profile_builder_function(builder, &(EmberFunctionInfo){ember_text("grind")});
  EmberFrameId frame =
      ember_profile_builder_frame_at(builder, function, 0, EMBER_KIND_UNKNOWN, mapping, 5000);
  EmberStackId stack = ember_profile_builder_stack(builder, EMBER_ROOT, frame);
  EmberThreadId thread = ember_profile_builder_thread(builder, ember_text("miller"), 7, 8);
  guint32 heap =
      ember_profile_builder_counter(builder, ember_text("heap used"), ember_text("bytes"));

  for (guint i = 0; i < n_samples; i++) {
    g_autofree char *name = g_strdup_printf("m%u", i % 20);
    guint metric = ember_profile_builder_metric(builder, name, EMBER_UNIT_COUNT, NULL);
    EmberLabelId label =
        ember_profile_builder_number_label(builder, ember_text("id"), i, ember_text(""));
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, thread);

    ember_profile_builder_set_labels(builder, sample,
                                     ember_profile_builder_label_set(builder, &label, 1));
    ember_profile_builder_set_time(builder, sample, 1000 + i, 0);
    ember_profile_builder_add_value(builder, sample, samples, 1);
    ember_profile_builder_add_value(builder, sample, metric, i + 1);
    ember_profile_builder_add_point(builder, heap, 1000 + i, i * 10.0);
  }
  /* A value for an earlier sample. */
  ember_profile_builder_add_value(builder, 0, 20, 1000);
  ember_profile_builder_marker(builder, ember_text("pause"), ember_text("young"), EMBER_NONE, 1020,
                               10);
  ember_profile_builder_marker(builder, ember_text("pause"), ember_text("old"), EMBER_NONE, 1005,
                               3);
  ember_profile_builder_marker(builder, ember_text("note"), ember_text(""), thread, 1006, 0);
  return ember_profile_builder_finish(builder, NULL);
}

static void
test_conditions(void)
{
  static const EmberCondition conditions[] = {
      {"a", "b=c"}, {"a=!\\", "~x", TRUE},  {"a", "\\~x"},
      {"a", "\\x"}, {"a", "~", TRUE, TRUE}, {"a b", "", FALSE, TRUE},
  };
  static const char *const faulty[] = {"", "a", "=b", "a!b", "a=~("};

  for (const EmberCondition *it = conditions; it < conditions + G_N_ELEMENTS(conditions); it++) {
    g_autofree char *text = ember_condition_to_string(it);
    g_auto(EmberCondition) read = {0};

    g_assert_true(ember_condition_parse(&read, text, NULL));
    g_assert_cmpstr(read.key, ==, it->key);
    g_assert_cmpstr(read.value, ==, it->value);
    g_assert_true(read.is_negated == it->is_negated && read.is_pattern == it->is_pattern);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(faulty); i++) {
    g_auto(EmberCondition) read = {0};

    g_assert_false(ember_condition_parse(&read, faulty[i], NULL));
  }
}

static void
assert_refused(EmberProfile *profile, EmberQuery *query, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_call_tree_new(profile, query, NULL, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_QUERY);
  g_assert_nonnull(strstr(error->message, words));
  ember_query_remove_filters(query);
}

static void
test_refusals(void)
{
  g_autoptr(EmberProfile) profile = build(40);
  g_autoptr(EmberQuery) query = ember_query_new();

  g_ptr_array_add(query->where, g_strdup("colour=red"));
  assert_refused(profile, query, "id, thread, process");
  query->during.name = g_strdup("nap");
  assert_refused(profile, query, "pause, note");
  query->baseline_during.least = 5;
  assert_refused(profile, query, "--during");
  ember_query_set_group(query, "colour");
  assert_refused(profile, query, "id, thread, process");
}

static void
test_many_values(void)
{
  g_autoptr(EmberProfile) profile = build(100000);
  g_autoptr(EmberQuery) query = ember_query_new();
  EmberLabelId key = ember_profile_find_key(profile, "id", NULL);

  ember_query_set_group(query, "id");
  g_ptr_array_add(query->where, g_strdup("id=99999"));
  g_ptr_array_add(query->where, g_strdup("id=0"));
  g_ptr_array_add(query->where, g_strdup("thread=8"));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autofree guint8 *marks = ember_call_tree_mark_function(tree, profile->labels[key + 1].head_row);
  g_autoptr(GArray) all = ember_call_tree_weigh_labels(tree, key, NULL, TRUE);
  g_autoptr(GArray) chosen = ember_call_tree_weigh_labels(tree, key, marks, FALSE);

  g_assert_cmpuint(all->len, ==, 100000);
  g_assert_cmpuint(chosen->len, ==, 2);
  g_assert_cmpint(g_array_index(chosen, EmberLabelFigures, 0).marked, ==, 1);
  g_assert_cmpint(g_array_index(chosen, EmberLabelFigures, 1).marked, ==, 0);
}

static void
assert_figures(EmberProfile *profile, const EmberQuery *query, EmberMarkerFigures pauses,
               double min, double max)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(GArray) markers = ember_call_tree_sum_markers(tree);
  g_autoptr(GArray) counters = ember_call_tree_sum_counters(tree);

  g_assert_cmpstr(g_array_index(markers, EmberMarkerFigures, 0).name, ==, "pause");
  g_assert_cmpuint(g_array_index(markers, EmberMarkerFigures, 0).count, ==, pauses.count);
  g_assert_cmpint(g_array_index(markers, EmberMarkerFigures, 0).duration, ==, pauses.duration);
  g_assert_cmpuint(counters->len, ==, 1);
  g_assert_cmpfloat(g_array_index(counters, EmberCounterFigures, 0).min, ==, min);
  g_assert_cmpfloat(g_array_index(counters, EmberCounterFigures, 0).max, ==, max);
}

static void
test_markers_and_counters(void)
{
  g_autoptr(EmberProfile) shorter = build(40);
  g_autoptr(EmberProfile) longer = build(60);
  g_autoptr(EmberProfile) merged = ember_profile_merge((EmberProfile *[]){shorter, longer},
                                                       (const char *[]){"a", "b"}, 2, NULL, NULL);
  g_autoptr(EmberProfile) joined =
      ember_profile_compare(longer, shorter, NULL, EMBER_GROUP_NONE, NULL, NULL);
  g_autoptr(EmberQuery) query = ember_query_new();

  g_assert_cmpstr(merged->markers[0].detail, ==, "old");
  g_assert_cmpint(merged->markers[0].start, ==, 5);
  assert_figures(merged, query, (EmberMarkerFigures){.count = 4, .duration = 26}, 0, 590);
  assert_figures(joined, query, (EmberMarkerFigures){.count = 2, .duration = 13}, 0, 390);
  g_ptr_array_add(query->where, g_strdup("file=a"));
  assert_figures(merged, query, (EmberMarkerFigures){.count = 2, .duration = 13}, 0, 390);
  query->range = (EmberRange){TRUE, 7, 22};
  assert_figures(merged, query, (EmberMarkerFigures){.count = 2, .duration = 3}, 70, 210);
  query->during = (EmberDuring){g_strdup("pause"), .least = 10};
  assert_figures(merged, query, (EmberMarkerFigures){.count = 1, .duration = 2}, 200, 210);

  const EmberAddress *address = &joined->addresses[joined->frames[1].address];
  g_assert_cmpuint(address->address, ==, 5000);
  g_assert_cmpstr(joined->mappings[address->mapping].build_id, ==, "c0ffee");
}

static void
test_sparse_metrics(void)
{
  g_autoptr(EmberProfile) profile = build(40);
  g_autoptr(EmberProfile) merged = ember_profile_merge((EmberProfile *[]){profile, profile},
                                                       (const char *[]){"a", "b"}, 2, NULL, NULL);
  const EmberMetric *metric = &merged->metrics[ember_profile_find_metric(merged, "m15")];

  g_assert_true(ember_profile_check(merged, NULL));
  g_assert_null(metric->values);
  g_assert_cmpint(ember_metric_get_value(metric, 75), ==, 36);
  g_assert_cmpint(ember_metric_get_value(metric, 76), ==, 0);
  g_assert_cmpint(ember_test_figures(merged, "m15", "grind").self, ==, 104);
  g_assert_cmpint(ember_test_figures(merged, "m19", "grind").self, ==, 2120);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/labels/conditions", test_conditions);
  g_test_add_func("/labels/refusals", test_refusals);
  g_test_add_func("/labels/many-values", test_many_values);
  g_test_add_func("/labels/markers-and-counters", test_markers_and_counters);
  g_test_add_func("/labels/sparse-metrics", test_sparse_metrics);
  return g_test_run();
}
