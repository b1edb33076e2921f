/* Holds trees, view trees, tables and searches of random queries against lists of stacks. */
#include "model/tree/ember-line-figures.h"
#include "model/tree/ember-search.h"
#include "tests/model/ember-naive.h"

static void
assert_tree(EmberCallTree *tree, const GArray *samples)
{
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);

  ember_naive_assert_view_tree(view_tree, samples, NULL);
  g_assert_cmpint(ember_call_tree_get_whole(tree), ==, ember_naive_magnitude(samples));
  g_assert_cmpint(ember_view_tree_get_root(view_tree)->width, ==, ember_naive_magnitude(samples));
}

static void
check_transforms(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));

  assert_tree(it.tree, it.samples);
}

static void
check_inversion(GRand *rand)
{
  EmberQuery *query = ember_naive_query(rand);

  query->inverted = TRUE;
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, query);
  EMBER_NAIVE_EACH (sample, it.samples)
    g_strreverse(sample->stack);
  assert_tree(it.tree, it.samples);
  g_assert_null(it.tree->calls);
}

static void
check_sandwich(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  char letter = g_rand_boolean(rand) ? 'a' : 'b';
  EmberFunctionId function = ember_naive_find(it.profile, letter);
  g_autoptr(GArray) above = g_array_new(FALSE, FALSE, sizeof(EmberNaiveSample));
  g_autoptr(GArray) below = g_array_new(FALSE, FALSE, sizeof(EmberNaiveSample));

  if (function == EMBER_NONE)
    return;
  EMBER_NAIVE_EACH (sample, it.samples) {
    const char *outermost = strchr(sample->stack, letter);
    EmberNaiveSample half = *sample;

    if (!outermost)
      continue;
    half.stack[outermost - sample->stack + 1] = '\0';
    g_strreverse(half.stack);
    g_array_append_val(above, half);
    g_strlcpy(half.stack, outermost, sizeof half.stack);
    g_array_append_val(below, half);
  }
  g_autoptr(EmberViewTree) callers = ember_view_tree_new_callers(it.tree, function);
  g_autoptr(EmberViewTree) callees = ember_view_tree_new_callees(it.tree, function);
  ember_naive_assert_view_tree(callers, above, NULL);
  ember_naive_assert_view_tree(callees, below, NULL);
}

static EmberFigures
add_up_row(const GArray *samples, char row, EmberTableKind kind)
{
  EmberFigures sum = {0};

  EMBER_NAIVE_EACH (sample, samples) {
    gboolean is_inside = FALSE, is_last = FALSE;

    for (const char *frame = sample->stack; *frame; frame++) {
      is_last = ember_naive_row(*frame, kind) == row;
      is_inside |= is_last;
    }
    sum.total += is_inside ? sample->weight : 0;
    sum.self += is_last ? sample->weight : 0;
    sum.calls += is_last && kind == EMBER_TABLE_FUNCTIONS ? MAX(sample->calls, 0) : 0;
  }
  return sum;
}

static void
check_tables(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));

  for (EmberTableKind kind = 0; kind <= EMBER_TABLE_PACKAGES; kind++) {
    g_autoptr(EmberFunctionTable) table = ember_function_table_new(it.tree, kind);

    for (EmberFunctionId id = 1; id < it.profile->n_functions; id++) {
      char row = ember_naive_letter(&it.profile->functions[id]);
      EmberFigures expected = add_up_row(it.samples, row, kind);
      guint n_listings = 0;

      g_assert_cmpint(table->figures[id].self, ==, expected.self);
      g_assert_cmpint(table->figures[id].total, ==, expected.total);
      g_assert_cmpint(MAX(table->figures[id].calls, 0), ==, expected.calls);
      for (guint32 i = 0; i < table->n_listed; i++)
        n_listings += table->listed[i] == id;
      if (expected.total != 0)
        g_assert_cmpuint(n_listings, ==, it.profile->functions[id].kind != EMBER_KIND_GROUP);
    }
    for (guint32 i = 1; i < table->n_listed; i++)
      g_assert_cmpint(table->figures[table->listed[i - 1]].self, >=,
                      table->figures[table->listed[i]].self);
  }
}

static void
check_renewed_table(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  g_autoptr(EmberFunctionTable) old = ember_function_table_new(it.tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(EmberQuery) query =
      g_rand_boolean(rand) ? ember_query_copy(it.query) : ember_query_new();

  query->inverted = !query->inverted;
  g_autoptr(EmberCallTree) tree = ember_call_tree_new(it.profile, query, it.tree, NULL, NULL);
  g_autoptr(EmberFunctionTable) fresh = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(EmberFunctionTable) renewed = ember_function_table_renew(tree, old);
  gsize size = it.profile->n_functions * sizeof(EmberFigures);

  g_assert_true(renewed->tree == tree);
  g_assert_cmpmem(renewed->figures, size, fresh->figures, size);
  g_assert_cmpuint(renewed->n_listed, ==, fresh->n_listed);
  for (guint32 i = 0; i < fresh->n_listed; i++)
    g_assert_cmpuint(renewed->listed[i], ==, fresh->listed[i]);
}

static void
check_search(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  g_autoptr(EmberSearch) search =
      ember_search_new(it.tree, "::[AC]$|^x", EMBER_SEARCH_REGEX, NULL, NULL, NULL);
  g_autofree gint64 *hits = ember_call_tree_weigh_threads(it.tree, search->marks);
  g_autofree gint64 *all = ember_call_tree_weigh_threads(it.tree, NULL);

  g_assert_cmpint(search->matched, ==, ember_naive_total(it.samples, "ac"));

  g_ptr_array_set_size(it.query->thread_labels, 0);
  g_ptr_array_set_size(it.query->thread_patterns, 0);
  g_autoptr(GArray) unfiltered = ember_naive_apply(it.recorded, it.query);
  EMBER_NAIVE_EACH (sample, unfiltered) {
    all[sample->thread] -= sample->weight;
    hits[sample->thread] -= strpbrk(sample->stack, "ac") ? sample->weight : 0;
  }
  for (guint thread = 0; thread < EMBER_NAIVE_THREADS; thread++) {
    g_assert_cmpint(all[thread], ==, 0);
    g_assert_cmpint(hits[thread], ==, 0);
  }
}

/* Marks, paths and nodes all lead back to the branch they came from. */
static void
check_branches(GRand *rand)
{
  EmberQuery *query = ember_naive_query(rand);

  query->inverted = g_rand_boolean(rand);
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(it.tree);
  EmberBranch *root = ember_view_tree_get_root(view_tree);

  for (EmberBranch *branch = root; branch;
       branch = ember_view_tree_next(view_tree, branch, root, TRUE)) {
    g_autofree guint8 *marks = ember_view_tree_mark(view_tree, branch);
    g_auto(GStrv) path = ember_view_tree_dup_path(view_tree, branch);
    gint64 marked = 0;

    for (EmberNodeId node = 0; node < it.tree->shape->n_nodes; node++)
      marked += marks[node] ? it.tree->weights->self[node] : 0;
    g_assert_cmpint(marked, ==, branch->total);
    g_assert_true(ember_view_tree_resolve(view_tree, (const char *const *)path) == branch);
    g_assert_true(ember_branch_is_within(branch, root));
    g_assert_cmpint(ember_branch_is_within(root, branch), ==, branch == root);
  }

  for (EmberNodeId node = 1; node < it.tree->shape->n_nodes; node++) {
    const EmberBranch *branch = ember_view_tree_locate(view_tree, node);

    g_assert_cmpuint(branch ? branch->function : EMBER_NONE, ==,
                     ember_call_tree_has_node(it.tree, node) ? it.tree->shape->function[node]
                                                             : EMBER_NONE);
  }
}

static EmberLineFigures
add_up_line(const GArray *samples, char letter, guint32 line)
{
  EmberLineFigures sum = {line};

  EMBER_NAIVE_EACH (sample, samples) {
    gboolean is_inside = FALSE, is_innermost = FALSE;

    if (!strchr(sample->stack, letter))
      continue;
    for (guint i = 0; sample->recorded[i]; i++)
      if (sample->recorded[i] == letter) {
        is_innermost = (guint32)sample->lines[i] == line;
        is_inside |= is_innermost;
      }
    sum.total += is_inside ? sample->weight : 0;
    sum.self +=
        is_innermost && sample->stack[strlen(sample->stack) - 1] == letter ? sample->weight : 0;
  }
  return sum;
}

static void
check_lines(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  EmberFunctionId function = ember_naive_find(it.profile, 'a');
  guint n_expected = 0;

  if (function == EMBER_NONE)
    return;
  g_autofree guint8 *only = g_new0(guint8, it.profile->n_frames);
  for (EmberFrameId frame = 0; frame < it.profile->n_frames; frame++)
    only[frame] = it.profile->frames[frame].function == function;
  g_autoptr(GArray) lines = ember_call_tree_weigh_lines(it.tree, only);
  for (guint32 line = 1; line < 4; line++) {
    EmberLineFigures expected = add_up_line(it.samples, 'a', line);

    n_expected += expected.self || expected.total;
  }
  g_assert_cmpuint(lines->len, ==, n_expected);
  for (guint i = 0; i < lines->len; i++) {
    const EmberLineFigures *figures = &g_array_index(lines, EmberLineFigures, i);
    EmberLineFigures expected = add_up_line(it.samples, 'a', figures->line);

    g_assert_cmpint(figures->self, ==, expected.self);
    g_assert_cmpint(figures->total, ==, expected.total);
    g_assert_true(i == 0 || figures[-1].self >= figures->self);
  }
}

static char *
spell_stack_at(EmberViewTree *view_tree, gint64 position)
{
  GString *stack = g_string_new(NULL);
  EmberBranch *root = ember_view_tree_get_root(view_tree);

  for (EmberBranch *branch = root; (branch = ember_view_tree_next(view_tree, branch, root, TRUE));)
    if (position >= branch->offset && position < branch->offset + branch->width)
      g_string_append_c(stack, ember_naive_letter(ember_view_tree_get_function(view_tree, branch)));
  return g_string_free(stack, FALSE);
}

/* Read from left to right, the chart is the list of samples. */
static void
check_file_order(GRand *rand)
{
  EmberQuery *query = ember_naive_query(rand);
  gint64 position = 0;

  query->order = EMBER_ORDER_FILE;
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(it.tree);
  EMBER_NAIVE_EACH (sample, it.samples) {
    g_autofree char *stack = spell_stack_at(view_tree, position);

    if (sample->weight > 0 && !it.tree->metric->has_negatives)
      g_assert_cmpstr(stack, ==, sample->stack);
    position += sample->weight;
  }
  g_assert_cmpint(ember_call_tree_get_total(it.tree), ==, position);
}

static void
swap_arrays(gpointer a, gpointer b)
{
  gpointer first = *(gpointer *)a;

  *(gpointer *)a = *(gpointer *)b;
  *(gpointer *)b = first;
}

static void
change_one_thing(GRand *rand, EmberQuery *query)
{
  g_autoptr(EmberQuery) other = ember_naive_query(rand);

  switch (g_rand_int_range(rand, 0, 6)) {
  case 0:
    swap_arrays(&query->transforms, &other->transforms);
    break;
  case 1:
    swap_arrays(&query->thread_labels, &other->thread_labels);
    break;
  case 2:
    swap_arrays(&query->thread_patterns, &other->thread_patterns);
    break;
  case 3:
    query->range = other->range;
    break;
  case 4:
    query->grouping = other->grouping;
    break;
  default:
    query->order = g_rand_int_range(rand, 0, EMBER_ORDER_FILE + 1);
  }
}

static void
check_reuse(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));

  for (guint step = 0; step < 6; step++) {
    change_one_thing(rand, it.query);
    g_autoptr(EmberCallTree) tree = ember_call_tree_new(it.profile, it.query, it.tree, NULL, NULL);
    g_autoptr(GArray) samples = ember_naive_apply(it.recorded, it.query);

    if (it.query->order != EMBER_ORDER_FILE)
      assert_tree(tree, samples);
    if (ember_query_equal(it.query, it.tree->query))
      g_assert_true(tree->shape == it.tree->shape && tree->weights == it.tree->weights);
    g_set_object(&it.tree, tree);
  }
}

static gpointer
cancel(gpointer cancellable)
{
  g_cancellable_cancel(cancellable);
  return NULL;
}

/* Wherever the cancellation lands, the tree is either right or absent, and so is the next. */
static void
check_cancellation(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  g_autoptr(EmberQuery) query = ember_naive_query(rand);
  g_autoptr(GArray) samples = ember_naive_apply(it.recorded, query);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GThread) canceller = g_thread_new("canceller", cancel, cancellable);
  g_autoptr(GError) error = NULL;

  for (guint round = 0; !error; round++) {
    if (round == 3)
      g_thread_join(g_steal_pointer(&canceller));
    g_autoptr(EmberCallTree) raced =
        ember_call_tree_new(it.profile, query, it.tree, cancellable, &error);
    if (raced)
      assert_tree(raced, samples);
  }
  if (canceller)
    g_thread_join(g_steal_pointer(&canceller));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_autoptr(EmberCallTree) tree = ember_call_tree_new(it.profile, query, it.tree, NULL, NULL);
  assert_tree(tree, samples);
  assert_tree(it.tree, it.samples);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_naive_add_test("/tree/transforms", check_transforms);
  ember_naive_add_test("/tree/inversion", check_inversion);
  ember_naive_add_test("/tree/sandwich", check_sandwich);
  ember_naive_add_test("/tree/tables", check_tables);
  ember_naive_add_test("/tree/tables-renewed", check_renewed_table);
  ember_naive_add_test("/tree/search", check_search);
  ember_naive_add_test("/tree/branches", check_branches);
  ember_naive_add_test("/tree/lines", check_lines);
  ember_naive_add_test("/tree/file-order", check_file_order);
  ember_naive_add_test("/tree/reuse", check_reuse);
  ember_naive_add_test("/tree/cancellation", check_cancellation);
  return g_test_run();
}
