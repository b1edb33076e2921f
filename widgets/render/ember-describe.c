/* Puts a frame's name and figures into words. */
#include "widgets/render/ember-describe.h"

#include "model/profile/ember-units.h"
#include "model/tree/ember-changes.h"
#include "widgets/render/ember-label.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 1000

typedef struct {
  EmberViewTree *view_tree;
  const EmberBranch *zoom;
  const EmberStyle *style;
  EmberNumberStyle numbers;
  gint64 whole; /* what shares are taken of, if more than the tree's own */
} Context;

#define SAY(context, text) ((context)->numbers == EMBER_NUMBERS_LOCAL ? _(text) : (text))

#define FUNCTION_TABLE_KEY "ember-describe-function-table"

const char *
ember_branch_get_name(EmberViewTree *view_tree, const EmberBranch *branch, gboolean raw)
{
  const EmberFunction *function = ember_view_tree_get_function(view_tree, branch);

  return raw ? function->symbol : function->name;
}

static gboolean
is_lower_bound(EmberViewTree *view_tree, const EmberBranch *branch)
{
  EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  EmberFunctionTable *table;

  if (tree->profile->structure != EMBER_STRUCTURE_NONE || branch->function == EMBER_ROOT)
    return FALSE;
  table = g_object_get_data(G_OBJECT(view_tree), FUNCTION_TABLE_KEY);
  if (!table) {
    table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
    g_object_set_data_full(G_OBJECT(view_tree), FUNCTION_TABLE_KEY, table,
                           (GDestroyNotify)ember_function_table_unref);
  }
  return table->figures[branch->function].is_lower_bound;
}

static char *
format_weight(const Context *context, gint64 value)
{
  const EmberMetric *metric = ember_view_tree_get_tree(context->view_tree)->metric;

  if (context->numbers == EMBER_NUMBERS_LOCAL)
    return ember_format_weight(metric, value, context->numbers);
  return ember_format_exact(metric, value, context->numbers);
}

static char *
describe_total(const Context *context, const EmberBranch *branch, gint64 total)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(context->view_tree);
  const EmberBranch *zoom = context->zoom;
  g_autofree char *weight = format_weight(context, total);
  g_autofree char *share = ember_format_share(
      total, MAX(ember_call_tree_get_whole(tree), context->whole), context->numbers);

  if (is_lower_bound(context->view_tree, branch))
    /* Translators: a weight and its share, as in “at least 1,567 samples, 60.11%”. */
    return g_strdup_printf(SAY(context, N_("at least %s, %s")), weight, share);

  if (zoom && zoom->parent && tree->profile->structure != EMBER_STRUCTURE_NONE &&
      ember_branch_is_within(branch, zoom)) {
    g_autofree char *zoom_share =
        ember_format_share(total, tree->baseline ? zoom->total : zoom->width, context->numbers);

    /* Translators: a weight, its share of the profile, and its share of the frame that fills the
     * view, as in “1,567 samples, 60.11%, 75.00% of zoom”. */
    return g_strdup_printf(SAY(context, N_("%s, %s, %s of zoom")), weight, share, zoom_share);
  }
  /* Translators: a weight and its share, as in “1,567 samples, 60.11%”. */
  return g_strdup_printf(SAY(context, N_("%s, %s")), weight, share);
}

static char *
describe_change(const Context *context, const EmberBranch *branch)
{
  gboolean by_self = context->style->diff_by_self;
  EmberChange change = ember_change_of_branch(ember_view_tree_get_tree(context->view_tree), branch);
  const EmberDifference *difference = by_self ? &change.self : &change.total;
  g_autofree char *points = ember_format_fixed(difference->points, 2, TRUE, context->numbers);
  g_autofree char *before =
      format_weight(context, by_self ? branch->baseline_self : branch->baseline_total);
  g_autofree char *text = NULL;

  /* Files keep to the form of flamegraph.pl, which other programs read. */
  if (context->numbers != EMBER_NUMBERS_LOCAL)
    return g_strconcat(points, "%", NULL);
  if (by_self)
    /* Translators: the change in self weight in percentage points, and the baseline's self weight,
     * as in “self +2.50 points, was 120 samples”. */
    text = g_strdup_printf(_("self %s points, was %s"), points, before);
  else
    /* Translators: a change in percentage points, and the baseline's weight, as in
     * “+2.50 points, was 120 samples”. */
    text = g_strdup_printf(_("%s points, was %s"), points, before);
  return g_strjoin(", ", text,
                   ember_difference_is_noise(difference)
                       ? C_("a change that chance explains", "within noise")
                       : NULL,
                   NULL);
}

static char *
describe_figures(const Context *context, const EmberBranch *branch)
{
  g_autofree char *total = describe_total(context, branch, branch->total);
  g_autofree char *change = NULL;

  if (!ember_view_tree_get_tree(context->view_tree)->baseline)
    return g_steal_pointer(&total);
  change = describe_change(context, branch);
  return g_strconcat(total, "; ", change, NULL);
}

static char *
describe_branch(const Context *context, const EmberBranch *branch)
{
  g_autofree char *name = ember_cut_text(
      ember_branch_get_name(context->view_tree, branch, context->style->raw_names), LONGEST_NAME);
  g_autofree char *figures = describe_figures(context, branch);

  return g_strdup_printf("%s (%s)", name, figures);
}

static char *
describe_run(const Context *context, const EmberBox *box)
{
  guint32 count = box->n_merged;
  g_autofree char *number = ember_format_number(count, 0, context->numbers);
  g_autofree char *figures = NULL;
  gint64 total = 0;

  for (guint32 i = 0; i < count; i++)
    total += box->branch[i].total;
  figures = describe_total(context, box->branch, total);
  if (box->emphasis == EMBER_EMPHASIS_HIT)
    /* Translators: a number of frames too narrow to draw, and their figures. */
    return g_strdup_printf(ngettext("%s narrow frame (%s) with search hits inside",
                                    "%s narrow frames (%s) with search hits inside", count),
                           number, figures);
  /* Translators: a number of frames too narrow to draw, and their figures. */
  return g_strdup_printf(ngettext("%s narrow frame (%s)", "%s narrow frames (%s)", count), number,
                         figures);
}

char *
ember_describe_run_length(const EmberBox *box)
{
  g_autofree char *number = ember_format_number(box->n_merged, 0, EMBER_NUMBERS_LOCAL);

  /* Translators: a number of frames too narrow to draw. */
  return g_strdup_printf(ngettext("%s narrow frame", "%s narrow frames", box->n_merged), number);
}

char *
ember_describe_figures(EmberViewTree *view_tree, const EmberBranch *branch, const EmberStyle *style,
                       EmberNumberStyle numbers)
{
  return describe_figures(&(Context){view_tree, NULL, style, numbers}, branch);
}

char *
ember_describe_branch(EmberViewTree *view_tree, const EmberBranch *branch, const EmberBranch *zoom,
                      const EmberStyle *style)
{
  return describe_branch(&(Context){view_tree, zoom, style, EMBER_NUMBERS_LOCAL}, branch);
}

char *
ember_describe_box(const EmberLayout *layout, const EmberBox *box)
{
  const EmberScene *scene = &layout->scene;
  Context context = {scene->view_tree, scene->zoom, &layout->style, EMBER_NUMBERS_LOCAL,
                     scene->whole};

  return box->n_merged ? describe_run(&context, box) : describe_branch(&context, box->branch);
}
