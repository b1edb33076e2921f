/* Puts a frame's name and figures into words. */
#include "widgets/render/ember-describe.h"

#include "model/profile/ember-units.h"
#include "model/tree/ember-changes.h"
#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-label.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_NAME 1000
#define MOST_LISTED_FRAMES 12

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

  if (ember_profile_has_stacks(tree->profile) || branch->function == EMBER_ROOT)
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

  if (zoom && zoom->parent && ember_profile_has_stacks(tree->profile) &&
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
  guint32 count = ember_branch_count_frames(box->branch, box->n_merged);
  g_autofree char *number = ember_format_number(count, 0, EMBER_NUMBERS_LOCAL);

  /* Translators: a number of frames too narrow to draw. */
  return g_strdup_printf(ngettext("%s narrow frame", "%s narrow frames", count), number);
}

static char *
count_folded(EmberViewTree *view_tree, EmberBranch *branch, guint32 count)
{
  const guint8 *origins = ember_call_tree_get_origins(ember_view_tree_get_tree(view_tree));
  g_autofree char *number = ember_format_number(count, 0, EMBER_NUMBERS_LOCAL);
  guint32 n_by_origin[EMBER_ORIGIN_NONE + 1] = {0}, n_kernel = 0;

  for (guint32 i = 0; i < count; i++, branch = ember_view_tree_get_main_child(view_tree, branch)) {
    n_by_origin[origins[branch->function]]++;
    n_kernel += branch->kind == EMBER_KIND_KERNEL;
  }
  if (n_kernel == count)
    /* Translators: this and the next four name a row into which so many frames are folded. */
    return g_strdup_printf(ngettext("%s kernel frame", "%s kernel frames", count), number);
  if (n_by_origin[EMBER_ORIGIN_RUNTIME] == count)
    return g_strdup_printf(ngettext("%s runtime frame", "%s runtime frames", count), number);
  if (n_by_origin[EMBER_ORIGIN_LIBRARY] == count)
    return g_strdup_printf(ngettext("%s library frame", "%s library frames", count), number);
  if (n_by_origin[EMBER_ORIGIN_OWN] == 0)
    return g_strdup_printf(
        ngettext("%s library and runtime frame", "%s library and runtime frames", count), number);
  return g_strdup_printf(ngettext("%s frame", "%s frames", count), number);
}

char *
ember_describe_fold(EmberViewTree *view_tree, EmberBranch *first, guint32 n_frames,
                    gboolean names_ends)
{
  g_autofree char *text = count_folded(view_tree, first, n_frames);
  EmberBranch *last = first;

  if (!names_ends)
    return g_steal_pointer(&text);
  for (guint32 i = 1; i < n_frames; i++)
    last = ember_view_tree_get_main_child(view_tree, last);
  g_autofree char *from = ember_function_dup_brief(ember_view_tree_get_function(view_tree, first));
  g_autofree char *to = ember_function_dup_brief(ember_view_tree_get_function(view_tree, last));
  /* Translators: "12 runtime frames", then the names of the first and the last of them. */
  return g_strdup_printf(_("%s: %s … %s"), text, from, to);
}

char *
ember_describe_rough_share(gint64 part, gint64 whole, EmberNumberStyle numbers)
{
  double percent = 100 * (double)part / (double)MAX(whole, 1);
  /* Nothing but the whole reads 100%, and nothing but nothing 0%. */
  gboolean is_nearly_all = percent >= 99.5 && part < whole;
  gboolean is_nearly_none = percent < 0.05 && part > 0;
  g_autofree char *number = ember_format_fixed(is_nearly_all    ? 99
                                               : is_nearly_none ? 0.1
                                                                : percent,
                                               fabs(percent) < 9.95 ? 1 : 0, FALSE, numbers);

  return g_strconcat(is_nearly_all ? ">" : is_nearly_none ? "<" : "", number, "%", NULL);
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

  if (box->n_merged)
    return describe_run(&context, box);
  if (box->n_folded) {
    g_autofree char *fold = ember_describe_fold(scene->view_tree, box->branch, box->n_folded, TRUE);
    g_autofree char *figures = describe_figures(&context, box->branch);

    return g_strdup_printf("%s (%s)", fold, figures);
  }

  g_autofree char *text = describe_branch(&context, box->branch);
  if (!(box->flags & EMBER_BOX_COMMON))
    return g_steal_pointer(&text);
  /* Translators: %s is a function and its figures. */
  return g_strdup_printf(_("%s, summed over the narrow frames that lead to it"), text);
}

static void
list_folded(GString *text, EmberViewTree *view_tree, const EmberBox *box)
{
  EmberBranch *branch = box->branch;

  for (guint i = 0; i < MIN(box->n_folded, MOST_LISTED_FRAMES); i++) {
    g_autofree char *name =
        ember_function_dup_brief(ember_view_tree_get_function(view_tree, branch));

    g_string_append_printf(text, "\n  %s", name);
    branch = ember_view_tree_get_main_child(view_tree, branch);
  }
  g_string_append_printf(text, "%s\n%s", box->n_folded > MOST_LISTED_FRAMES ? "\n  …" : "",
                         _("Click to open"));
}

char *
ember_describe_box_fully(const EmberLayout *layout, const EmberBox *box)
{
  EmberViewTree *view_tree = layout->scene.view_tree;
  const EmberFunction *function = ember_view_tree_get_function(view_tree, box->branch);
  Context context = {view_tree, NULL, &layout->style, EMBER_NUMBERS_LOCAL};
  g_autofree char *head = ember_describe_box(layout, box);
  GString *text = g_string_new(head);

  if (box->n_folded)
    list_folded(text, view_tree, box);
  if (box->n_folded || box->n_merged || box->branch->kind == EMBER_KIND_GROUP)
    return g_string_free(text, FALSE);
  /* Towards callers, only the innermost frame has a self weight. */
  if (!layout->is_list && (!ember_view_tree_is_inverted(view_tree) || box->branch->self)) {
    g_autofree char *self = describe_total(&context, box->branch, box->branch->self);

    /* Translators: %s is a weight and its share. */
    g_string_append_printf(g_string_append_c(text, '\n'), _("Self: %s"), self);
  }
  if (*function->module || *function->file) {
    g_autofree char *place =
        ember_cut_text(*function->module ? function->module : function->file, LONGEST_NAME);

    g_string_append_printf(g_string_append_c(text, '\n'),
                           *function->module ? _("Module: %s") : _("File: %s"), place);
  }
  return g_string_free(text, FALSE);
}
