/* Words the cells of the Call Tree, for the screen and the clipboard. */
#include "widgets/tables/ember-tree-columns.h"

#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-describe.h"
#include "widgets/tables/list/ember-columns.h"

#include <glib/gi18n.h>

#define MAX_PRINTED_ROWS 5000
#define PRINTED_WIDTH 13

guint
ember_tree_columns_find(EmberViewTree *view_tree)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  guint columns = (1U << EMBER_TREE_COLUMN_CALLS) - 1;
  if (tree->calls && !ember_view_tree_is_inverted(view_tree))
    columns |= 1U << EMBER_TREE_COLUMN_CALLS | 1U << EMBER_TREE_COLUMN_AVERAGE;
  if (tree->baseline)
    columns |= 1U << EMBER_TREE_COLUMN_CHANGE;
  return columns;
}

EmberSortKey
ember_tree_column_get_sort_key(EmberTreeColumn column)
{
  static const EmberSortKey keys[EMBER_N_TREE_COLUMNS] = {
      EMBER_SORT_NAME,  EMBER_SORT_TOTAL,   EMBER_SORT_TOTAL,  EMBER_SORT_SELF,
      EMBER_SORT_CALLS, EMBER_SORT_AVERAGE, EMBER_SORT_CHANGE,
  };
  return keys[column];
}

static char *
format_change(const EmberCallTree *tree, const EmberBranch *branch)
{
  EmberChange change = ember_change_of_branch(tree, branch);
  g_autofree char *text = ember_wording_change(tree, &change.total);
  return g_strconcat(ember_difference_is_noise(&change.total) ? "~" : "", text, NULL);
}

char *
ember_tree_column_format(EmberTreeColumn column, EmberViewTree *view_tree,
                         const EmberBranch *branch, gboolean raw_names)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  switch (column) {
  case EMBER_TREE_COLUMN_NAME:
    if (branch->parent)
      return ember_wording_bound(ember_branch_get_name(view_tree, branch, raw_names));
    return g_strdup(ember_query_filters_threads(tree->query) ? _("<Chosen threads>")
                                                             : _("<All threads>"));
  case EMBER_TREE_COLUMN_TOTAL:
    return ember_wording_amount(tree, branch->total);
  case EMBER_TREE_COLUMN_SHARE:
    return ember_format_share(branch->total, ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);
  case EMBER_TREE_COLUMN_SELF:
    return ember_wording_amount(tree, branch->self);
  case EMBER_TREE_COLUMN_CALLS:
    return ember_wording_count(branch->calls);
  case EMBER_TREE_COLUMN_AVERAGE:
    return ember_wording_average(tree, branch->total, branch->calls);
  default:
    return tree->baseline ? format_change(tree, branch) : g_strdup("");
  }
}

char *
ember_tree_columns_format_row(EmberTreeColumn column, EmberViewTreeRows *rows, EmberBranch *branch,
                              gboolean raw_names)
{
  EmberViewTree *view_tree = ember_view_tree_rows_get_view_tree(rows);
  guint32 n_folded = ember_view_tree_rows_count_folded(rows, branch);
  if (n_folded && column == EMBER_TREE_COLUMN_NAME)
    return ember_describe_fold(view_tree, branch, n_folded, FALSE);
  if (n_folded && column >= EMBER_TREE_COLUMN_SELF && column <= EMBER_TREE_COLUMN_AVERAGE)
    return g_strdup("");
  return ember_tree_column_format(column, view_tree, branch, raw_names);
}

static void
print_figure(GString *text, const char *figure)
{
  int padding = PRINTED_WIDTH - (int)g_utf8_strlen(figure, -1);
  g_string_append_printf(text, "%*s%s", MAX(padding, 1), "", figure);
}

/* The name comes last, so that neither its length nor its depth moves the figures. */
static void
print_row(GString *text, EmberViewTreeRows *rows, EmberBranch *branch, guint32 level,
          gboolean raw_names)
{
  EmberViewTree *view_tree = ember_view_tree_rows_get_view_tree(rows);
  for (guint column = EMBER_TREE_COLUMN_TOTAL; column < EMBER_N_TREE_COLUMNS; column++) {
    if (ember_tree_columns_find(view_tree) >> column & 1) {
      g_autofree char *figure = ember_tree_columns_format_row(column, rows, branch, raw_names);
      print_figure(text, figure);
    }
  }
  g_autofree char *name =
      ember_tree_columns_format_row(EMBER_TREE_COLUMN_NAME, rows, branch, raw_names);
  g_string_append_printf(text, "  %*s%s\n", (int)level * 2, "", name);
}

char *
ember_tree_columns_print(GtkColumnView *view, EmberViewTreeRows *rows, guint first,
                         gboolean raw_names)
{
  EmberViewTree *view_tree = ember_view_tree_rows_get_view_tree(rows);
  gboolean is_subtree = first != G_MAXUINT;
  GString *text = g_string_new(NULL);

  for (guint column = EMBER_TREE_COLUMN_TOTAL; column < EMBER_N_TREE_COLUMNS; column++)
    if (ember_tree_columns_find(view_tree) >> column & 1)
      print_figure(text, gtk_column_view_column_get_title(ember_columns_get(view, column)));
  g_string_append_printf(text, "  %s\n",
                         gtk_column_view_column_get_title(ember_columns_get(view, 0)));

  first = is_subtree ? first : 0;
  const EmberBranch *top = ember_view_tree_rows_get_branch(rows, first);
  for (guint position = first; position < ember_view_tree_rows_get_count(rows); position++) {
    EmberBranch *branch = ember_view_tree_rows_get_branch(rows, position);
    if (is_subtree && position > first && branch->depth <= top->depth)
      break;
    if (position - first == MAX_PRINTED_ROWS) {
      g_string_append_printf(text, "%s\n", _("Further rows are left out."));
      break;
    }
    print_row(text, rows, branch,
              ember_view_tree_rows_get_level(rows, branch) -
                  ember_view_tree_rows_get_level(rows, top),
              raw_names);
  }
  return g_string_free(text, FALSE);
}
