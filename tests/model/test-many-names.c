/* The shortcuts that very many names, siblings and samples take, held against the long way. */
#include "model/base/ember-error.h"
#include "model/base/ember-sort.h"
#include "model/profile/ember-rare-durations.h"
#include "tests/support/ember-test-profiles.h"

#define N_ITEMS 5000

typedef struct {
  guint64 key;
  char *texts[3];
} Item;

static const char *
get_text(guint32 id, guint nth, gconstpointer items)
{
  return ((const Item *)items)[id].texts[nth];
}

static int
compare_items(const Item *items, guint32 a, guint32 b)
{
  int order = (items[a].key > items[b].key) - (items[a].key < items[b].key);

  for (guint nth = 0; order == 0 && nth < 2; nth++)
    order = strcmp(items[a].texts[nth], items[b].texts[nth]);
  return order ? order : (a > b) - (a < b);
}

/* Few letters and long shared starts, so that texts tie and end on either side of a word's edge. */
static char *
make_text(GRand *random)
{
  GString *text = g_string_new_len("org.example.shop.Cart", g_rand_int_range(random, 0, 3) * 7);

  for (int n = g_rand_int_range(random, 0, 5); n > 0; n--)
    g_string_append_c(text, "a0\xc3"[g_rand_int_range(random, 0, 3)]);
  return g_string_free(text, FALSE);
}

static void
test_sort(gconstpointer data)
{
  guint one_in = GPOINTER_TO_UINT(data);
  g_autoptr(GRand) random = g_rand_new_with_seed(one_in);
  g_autofree Item *items = g_new(Item, N_ITEMS);
  g_autofree EmberSortItem *sorted = g_new(EmberSortItem, N_ITEMS);
  g_autofree guint8 *is_seen = g_new0(guint8, N_ITEMS);

  for (guint32 i = 0; i < N_ITEMS; i++) {
    items[i] = (Item){G_MAXUINT64 >> g_rand_int_range(random, 0, 3) * 31,
                      {make_text(random), make_text(random)}};
    sorted[i] = (EmberSortItem){items[i].key, i, i % one_in == 0};
  }
  ember_sort(sorted, N_ITEMS, get_text, items);
  for (guint32 i = 0; i < N_ITEMS; i++) {
    g_assert_cmpuint(is_seen[sorted[i].id]++, ==, 0);
    for (guint32 j = 0; sorted[i].place_matters && j < N_ITEMS; j++)
      g_assert_true(i == j || (compare_items(items, sorted[i].id, sorted[j].id) < 0) == (i < j));
  }
  for (guint32 i = 0; i < N_ITEMS; i++) {
    g_free(items[i].texts[0]);
    g_free(items[i].texts[1]);
  }
}

static EmberBranch *
get_callees(EmberViewTree *view_tree, guint32 *count)
{
  EmberBranch *root = ember_view_tree_get_root(view_tree);

  return ember_view_tree_get_children(view_tree,
                                      ember_view_tree_get_children(view_tree, root, count), count);
}

static void
test_bundles(gconstpointer order)
{
  const gint64 grain = 20;
  g_autoptr(GString) lines = g_string_new(NULL);
  g_autoptr(EmberQuery) query = ember_query_new();
  guint32 n_frames, n_branches, at = 0;

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf(lines, "main;f%u%s %u\n", i * 7 % 1000, i % 9 ? "" : ";g",
                           i % 50 ? 1 + i % 3 : 20 + i);
  query->order = GPOINTER_TO_UINT(order);
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) plain = ember_view_tree_new(tree);
  g_autoptr(EmberViewTree) bundled = ember_view_tree_new(tree);
  ember_view_tree_set_grain(bundled, grain);
  const EmberBranch *frames = get_callees(plain, &n_frames);
  const EmberBranch *branches = get_callees(bundled, &n_branches);

  g_assert_cmpuint(n_frames, ==, 1000);
  for (guint32 i = 1; i < n_frames; i++) {
    gint64 gain = query->order == EMBER_ORDER_HEAVIEST ? frames[i].width - frames[i - 1].width : 0;

    g_assert_cmpint(gain, <=, 0);
    if (gain == 0)
      g_assert_cmpstr(profile->functions[frames[i - 1].function].name, <,
                      profile->functions[frames[i].function].name);
  }
  g_assert_cmpuint(n_branches, <, n_frames / 4);
  for (const EmberBranch *branch = branches; branch < branches + n_branches; branch++) {
    g_assert_true(!branch->is_bundle || branch->width < grain);
    if (branch->width >= grain) {
      g_assert_cmpuint(branch->function, ==, frames[at].function);
      g_assert_cmpint(branch->offset, ==, frames[at].offset);
    }
    at += ember_branch_count_frames(branch, 1);
  }
  g_assert_cmpuint(at, ==, n_frames);
}

/* Metrics move between dense and sparse columns as the samples that weigh in them come and go. */
static void
test_rare_metrics(void)
{
  const guint32 n_samples = 300000;
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint rare = ember_profile_builder_metric(builder, "rare", EMBER_UNIT_COUNT, NULL);
  guint late = ember_profile_builder_metric(builder, "late", EMBER_UNIT_COUNT, NULL);
  guint mended = ember_profile_builder_metric(builder, "mended", EMBER_UNIT_COUNT, NULL);

  for (guint32 i = 0; i < n_samples; i++) {
    EmberSampleId sample = ember_profile_builder_sample(builder, EMBER_ROOT, EMBER_NONE);

    ember_profile_builder_add_value(builder, sample, rare, i % 100 ? 0 : i);
    ember_profile_builder_add_value(builder, sample, late, i < 40000 ? 0 : i);
    ember_profile_builder_add_value(builder, sample, mended, i % 1000 == 0);
  }
  ember_profile_builder_add_value(builder, 7, mended, 5);
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);

  g_assert_true(ember_profile_check(profile, NULL));
  g_assert_nonnull(ember_profile_get_column(profile, &profile->metrics[rare]).samples);
  g_assert_null(ember_profile_get_column(profile, &profile->metrics[late]).samples);
  for (guint32 i = 0; i < n_samples; i++) {
    g_assert_cmpint(profile->metrics[rare].values[i], ==, i % 100 ? 0 : i);
    g_assert_cmpint(ember_metric_get_value(&profile->metrics[late], i), ==, i < 40000 ? 0 : i);
    g_assert_cmpint(ember_metric_get_value(&profile->metrics[mended], i), ==,
                    i == 7 ? 5 : i % 1000 == 0);
  }
}

static void
test_rare_durations(gconstpointer is_corrected)
{
  const guint32 n_samples = 150000;
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);

  ember_profile_builder_expect_rare_durations(builder);
  for (guint32 i = 0; i < n_samples; i++) {
    EmberSampleId sample = ember_profile_builder_sample(builder, EMBER_ROOT, EMBER_NONE);

    ember_profile_builder_add_value(builder, sample, metric, 1);
    ember_profile_builder_set_time(builder, sample, i, i % 100 ? 0 : i + 1);
    if (is_corrected && i == 40000)
      ember_profile_builder_set_time(builder, 200, 200, 0);
  }
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);

  for (guint32 i = 0; i < n_samples; i++)
    g_assert_cmpint(profile->sample_duration[i], ==,
                    i % 100 || (is_corrected && i == 200) ? 0 : i + 1);
}

static void
add_singly(EmberProfileBuilder *builder, const EmberSampleRow *row)
{
  EmberSampleId sample = ember_profile_builder_sample(builder, row->stack, row->thread);

  ember_profile_builder_set_time(builder, sample, row->time, row->duration);
  ember_profile_builder_set_labels(builder, sample, row->labels);
  ember_profile_builder_add_value(builder, sample, row->metric, row->weight);
  if (row->sum_metric != EMBER_NONE)
    ember_profile_builder_add_value(builder, sample, row->sum_metric, row->weight);
}

/* One metric turns sparse on the way, and durations and labels are rare or come late. */
static EmberProfile *
build_rows(guint batch_size)
{
  const guint n_rows = 70000;
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autofree EmberSampleRow *rows = g_new(EmberSampleRow, n_rows);
  guint rare = ember_profile_builder_metric(builder, "rare", EMBER_UNIT_COUNT, NULL);
  guint usual = ember_profile_builder_metric(builder, "usual", EMBER_UNIT_BYTES, NULL);
  guint sum = ember_profile_builder_metric(builder, "sum", EMBER_UNIT_BYTES, NULL);
  EmberLabelId label =
      ember_profile_builder_label(builder, ember_text("class"), ember_text("Cart"));
  EmberLabelSetId labels = ember_profile_builder_label_set(builder, &label, 1);
  EmberStackId stack = ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_named_frame(builder, ember_text("main")));
  EmberThreadId threads[] = {ember_profile_builder_thread(builder, ember_text("a"), 1, 1),
                             ember_profile_builder_thread(builder, ember_text("b"), 1, 2)};

  ember_profile_builder_expect_rare_durations(builder);
  for (guint i = 0; i < n_rows; i++)
    rows[i] = (EmberSampleRow){.time = n_rows - i,
                               .duration = i % 97 == 50 ? i : 0,
                               .weight = i % 5,
                               .stack = i % 7 ? stack : EMBER_ROOT,
                               .thread = threads[i % 2],
                               .labels = i > 500 && i % 3 ? labels : 0,
                               .metric = i % 101 ? usual : rare,
                               .sum_metric = i % 101 ? sum : EMBER_NONE};
  for (guint i = 0; i < n_rows; i += MAX(batch_size, 1))
    if (batch_size)
      ember_profile_builder_add_rows(builder, rows + i, MIN(batch_size, n_rows - i));
    else
      add_singly(builder, &rows[i]);
  return ember_profile_builder_finish(builder, NULL);
}

static void
test_rows(void)
{
  g_autoptr(EmberProfile) expected = build_rows(0);
  g_autoptr(EmberProfile) profile = build_rows(333);

  g_assert_true(ember_profile_check(profile, NULL));
  g_assert_cmpuint(profile->n_samples, ==, expected->n_samples);
  for (EmberSampleId i = 0; i < expected->n_samples; i++) {
    g_assert_cmpuint(profile->sample_stack[i], ==, expected->sample_stack[i]);
    g_assert_cmpuint(profile->sample_thread[i], ==, expected->sample_thread[i]);
    g_assert_cmpuint(profile->sample_labels[i], ==, expected->sample_labels[i]);
    g_assert_cmpint(profile->sample_time[i], ==, expected->sample_time[i]);
    g_assert_cmpint(profile->sample_duration[i], ==, expected->sample_duration[i]);
    for (guint m = 0; m < expected->n_metrics; m++)
      g_assert_cmpint(ember_metric_get_value(&profile->metrics[m], i), ==,
                      ember_metric_get_value(&expected->metrics[m], i));
  }
}

static void
test_rows_out_of_range(void)
{
  const EmberSampleRow rows[] = {{.time = G_MININT64, .weight = 1, .sum_metric = EMBER_NONE},
                                 {.weight = EMBER_MAX_WEIGHT, .sum_metric = EMBER_NONE}};

  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
    g_autoptr(GError) error = NULL;

    ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
    ember_profile_builder_add_rows(builder,
                                   &(EmberSampleRow){.weight = 1, .sum_metric = EMBER_NONE}, 1);
    g_assert_true(ember_profile_builder_check(builder, NULL));
    ember_profile_builder_add_rows(builder, &rows[i], 1);
    ember_profile_builder_check(builder, &error);
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  }
}

static EmberFunctionId
add_function(EmberProfileBuilder *builder, const char *symbol, const char *module, const char *file)
{
  return ember_profile_builder_function(
      builder, &(EmberFunctionInfo){ember_text(symbol), ember_text(module), ember_text(file)});
}

/* The first function of a symbol is found in another way than the later ones. */
static void
test_namesakes(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberFunctionId located = add_function(builder, "read", "", "");
  EmberFunctionId later = add_function(builder, "read", "libc.so", "");
  EmberFunctionId mangled = add_function(builder, "_Z4workv", "", "");
  EmberFunctionId plain = add_function(builder, "work()", "", "");
  EmberFunctionId alone = add_function(builder, "_Z4restv", "", "");
  EmberFunctionId all = add_function(builder, "all", "", "");

  g_assert_true(ember_profile_builder_locate(builder, located, ember_text("io.c")));
  g_assert_cmpuint(add_function(builder, "read", "", ""), ==, located);
  g_assert_cmpuint(add_function(builder, "read", "", "io.c"), ==, all + 1);
  g_assert_cmpuint(add_function(builder, "read", "libc.so", ""), ==, later);
  ember_profile_builder_add_value(
      builder, ember_profile_builder_sample(builder, EMBER_ROOT, EMBER_NONE),
      ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL), 1);
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  const EmberFunction *functions = profile->functions;

  g_assert_true(functions[located].is_ambiguous && functions[later].is_ambiguous);
  g_assert_true(functions[mangled].is_ambiguous && functions[plain].is_ambiguous);
  g_assert_false(functions[alone].is_ambiguous || functions[all].is_ambiguous);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/many-names/sort/all", GUINT_TO_POINTER(1), test_sort);
  g_test_add_data_func("/many-names/sort/some", GUINT_TO_POINTER(100), test_sort);
  g_test_add_data_func("/many-names/bundles/by-name", GUINT_TO_POINTER(EMBER_ORDER_NAME),
                       test_bundles);
  g_test_add_data_func("/many-names/bundles/heaviest", GUINT_TO_POINTER(EMBER_ORDER_HEAVIEST),
                       test_bundles);
  g_test_add_func("/many-names/rare-metrics", test_rare_metrics);
  g_test_add_data_func("/many-names/rare-durations/in-order", NULL, test_rare_durations);
  g_test_add_data_func("/many-names/rare-durations/corrected", "yes", test_rare_durations);
  g_test_add_func("/many-names/rows/same", test_rows);
  g_test_add_func("/many-names/rows/out-of-range", test_rows_out_of_range);
  g_test_add_func("/many-names/namesakes", test_namesakes);
  return g_test_run();
}
