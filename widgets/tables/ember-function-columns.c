/* Fills the cells of a table of functions. */
#include "widgets/tables/ember-function-columns.h"

#include "widgets/common/ember-appearance.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-colors.h"

#include <glib/gi18n.h>
#include <math.h>

#define BIT(name) (1U << EMBER_FUNCTION_COLUMN_##name)
/* A change of this many percentage points fills its bar. */
#define FULL_BAR_POINTS 20

guint
ember_function_columns_find(const EmberFunctionRows *rows)
{
  const EmberCallTree *tree = rows->table->tree;
  guint columns = BIT(NAME) | (rows->has_modules ? BIT(MODULE) : 0);
  if (tree->baseline)
    return columns | BIT(BEFORE) | BIT(AFTER) | BIT(CHANGE) | BIT(VERDICT);
  if (ember_profile_has_stacks(tree->profile))
    columns |= BIT(SELF) | BIT(SELF_SHARE);
  return columns | BIT(TOTAL) | BIT(TOTAL_SHARE) | (rows->has_calls ? BIT(CALLS) : 0);
}

GtkWidget *
ember_function_column_create_cell(EmberFunctionColumn column)
{
  switch (column) {
  case EMBER_FUNCTION_COLUMN_NAME:
    return ember_cell_new(EMBER_CELL_NAME, 20);
  case EMBER_FUNCTION_COLUMN_MODULE:
    return ember_cell_new(EMBER_CELL_TEXT, 14);
  case EMBER_FUNCTION_COLUMN_SELF_SHARE:
  case EMBER_FUNCTION_COLUMN_TOTAL_SHARE:
    return ember_cell_new(EMBER_CELL_BAR, 9);
  case EMBER_FUNCTION_COLUMN_CHANGE:
    return ember_cell_new(EMBER_CELL_BAR, 12);
  default:
    return ember_cell_new(EMBER_CELL_NUMBER, 7);
  }
}

static void
set_figure(GtkWidget *cell, char *taken, gboolean is_dim)
{
  g_autofree char *text = taken;
  ember_cell_set(cell, (EmberCellContent){.text = text, .is_dim = is_dim});
}

/* The two sides may differ in size, so each weight comes with its share of its own side. */
static void
set_side(GtkWidget *cell, const EmberCallTree *tree, gint64 weight, const EmberWeights *side)
{
  g_autofree char *amount = ember_wording_amount(tree, weight);
  g_autofree char *share =
      ember_format_share(weight, side->magnitude[EMBER_ROOT], EMBER_NUMBERS_LOCAL);
  set_figure(cell, g_strdup_printf("%s (%s)", amount, share), weight == 0);
}

static const char *
judge(const EmberFigures *figures, gboolean is_noise)
{
  if (is_noise)
    return C_("a change that chance explains", "within noise");
  if (figures->baseline_total == 0 && figures->total != 0)
    return C_("a function absent before", "new");
  if (figures->total == 0 && figures->baseline_total != 0)
    return C_("a function absent after", "gone");
  return "";
}

static void
fill_comparison(EmberFunctionColumn column, GtkWidget *cell, const EmberFunctionRows *rows,
                EmberFunctionId function)
{
  const EmberCallTree *tree = rows->table->tree;
  const EmberFigures *figures = &rows->table->figures[function];
  gboolean by_self = rows->options.by_self;
  EmberChange change = ember_change_measure(tree, function, figures);
  const EmberDifference *difference = by_self ? &change.self : &change.total;
  double points = difference->points;
  gboolean is_noise = ember_difference_is_noise(difference);

  if (column == EMBER_FUNCTION_COLUMN_BEFORE) {
    set_side(cell, tree, by_self ? figures->baseline_self : figures->baseline_total,
             tree->baseline);
  } else if (column == EMBER_FUNCTION_COLUMN_AFTER) {
    set_side(cell, tree, by_self ? figures->self : figures->total, tree->weights);
  } else if (column == EMBER_FUNCTION_COLUMN_VERDICT) {
    set_figure(cell, g_strdup(judge(figures, is_noise)), is_noise);
  } else {
    const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
    g_autofree char *text = ember_wording_change(tree, difference);
    ember_cell_set(cell, (EmberCellContent){
                             .text = text,
                             .bar = is_noise ? 0 : fabs(points) / FULL_BAR_POINTS,
                             .has_color = TRUE,
                             .color = ember_color_of_change(style, points < 0 ? -1 : 1),
                             .is_dim = is_noise,
                         });
  }
}

static void
set_module(GtkWidget *cell, const char *module)
{
  const char *slash = strrchr(module, '/');
  ember_cell_set(cell, (EmberCellContent){.text = slash && slash[1] ? slash + 1 : module,
                                          .tooltip = slash ? module : NULL,
                                          .is_dim = TRUE});
}

void
ember_function_column_fill(EmberFunctionColumn column, GtkWidget *cell, EmberAnalysis *analysis,
                           const EmberFunctionRows *rows, guint position)
{
  EmberFunctionId function = ember_function_rows_get(rows, position);
  guint always = BIT(NAME) | BIT(TOTAL_SHARE);
  if (function == EMBER_NONE || !((ember_function_columns_find(rows) | always) >> column & 1)) {
    ember_cell_set(cell, (EmberCellContent){0});
    return;
  }
  const EmberCallTree *tree = rows->table->tree;
  const EmberFigures *figures = &rows->table->figures[function];
  EmberCellContent name = {0};

  switch (column) {
  case EMBER_FUNCTION_COLUMN_NAME:
    name = ember_cell_describe_function(analysis, tree->profile, function, EMBER_KIND_UNKNOWN);
    name.is_hit = FALSE; /* every row is one */
    ember_cell_set(cell, name);
    break;
  case EMBER_FUNCTION_COLUMN_SELF:
    set_figure(cell, ember_wording_amount(tree, figures->self), figures->self == 0);
    break;
  case EMBER_FUNCTION_COLUMN_SELF_SHARE:
    ember_cell_set_weight(cell, tree, figures->self, ember_call_tree_get_whole(tree), FALSE);
    break;
  case EMBER_FUNCTION_COLUMN_TOTAL:
    set_figure(
        cell,
        ember_wording_qualify(ember_wording_amount(tree, figures->total), figures->is_lower_bound),
        FALSE);
    break;
  case EMBER_FUNCTION_COLUMN_TOTAL_SHARE:
    ember_cell_set_weight(cell, tree, figures->total, ember_call_tree_get_whole(tree),
                          figures->is_lower_bound);
    break;
  case EMBER_FUNCTION_COLUMN_CALLS:
    set_figure(cell, ember_wording_count(figures->calls), figures->calls == EMBER_UNKNOWN);
    break;
  case EMBER_FUNCTION_COLUMN_MODULE:
    set_module(cell, tree->profile->functions[function].module);
    break;
  default:
    fill_comparison(column, cell, rows, function);
  }
}
