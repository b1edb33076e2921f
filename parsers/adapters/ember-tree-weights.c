/* Self weights from rounded totals.
 *
 * A row that is lighter than its children grows to hold them, which its callers absorb out of their
 * self weight. Growth that reaches the top is then taken back from the rows that rounding may have
 * inflated, least prominent first, so that the whole and the hot functions stay as printed. */
#include "model/base/ember-error.h"
#include "parsers/adapters/ember-tree-rows-private.h"

#include <glib/gi18n.h>

typedef struct {
  gint64 growth;      /* how much of its total is owed to rounding, in it or below it */
  gboolean overflows; /* its children's printed totals outweigh its own */
  guint top;          /* its outermost ancestor */
  /* Under a row that overflows, the weight of the heaviest function that taking from this row would
   * change; else negative. */
  double prominence;
} Repair;

typedef struct {
  EmberTreeRows *tree;
  EmberRowWeight *weights;
  Repair *repairs;
  guint n_rows;
  gboolean allows_negatives; /* as in a difference, where children may well outweigh a parent */
  guint n_repaired;
  guint64 first_repaired_line;
} Weighing;

typedef struct {
  gint64 total;
  gint64 growth;
  gint64 steps;    /* the most that rounding can have taken from them */
  gint64 give_way; /* the most that rounding can have added to them */
} Children;

static gboolean
is_countable(gint64 weight)
{
  return weight >= -EMBER_MAX_WEIGHT && weight <= EMBER_MAX_WEIGHT;
}

static gboolean
sum_children(const Weighing *weighing, guint row, Children *sum)
{
  *sum = (Children){0};
  guint child = ember_tree_rows_get_entry(weighing->tree, row)->first_child;
  for (; child != EMBER_NONE;
       child = ember_tree_rows_get_entry(weighing->tree, child)->next_sibling) {
    const EmberRowWeight *weight = &weighing->weights[child];
    sum->total += weight->total;
    sum->growth += weighing->repairs[child].growth;
    sum->steps = MIN(sum->steps + weight->step, EMBER_MAX_WEIGHT);
    sum->give_way = MIN(sum->give_way + CLAMP(weight->total, 0, weight->step), EMBER_MAX_WEIGHT);
    if (!is_countable(sum->total))
      return FALSE;
  }
  return TRUE;
}

static void
grow(Weighing *weighing, guint row, const Children *children)
{
  EmberRowWeight *weight = &weighing->weights[row];
  Repair *repair = &weighing->repairs[row];
  guint64 line = ember_tree_rows_get_entry(weighing->tree, row)->row.line;
  gint64 excess = children->total - children->growth - weight->total;

  if (excess > children->give_way + weight->step) {
    ember_profile_builder_warn(weighing->tree->builder, line,
                               _("A frame weighs less than the frames that it calls, by more than "
                                 "rounding explains. It was given their weight."));
  } else if (excess > 0) {
    weighing->n_repaired++;
    weighing->first_repaired_line = line;
  }

  /* An excess that the children's rounding cannot explain is the row's to keep. */
  repair->overflows = excess > 0 && excess <= children->give_way;
  repair->growth = children->growth + (excess <= children->give_way ? excess : 0);
  weight->total = children->total;
}

/* Settles a row once its children are settled. FALSE on overflow. */
static gboolean
settle(Weighing *weighing, guint row, gboolean is_default)
{
  EmberRowWeight *weight = &weighing->weights[row];
  gboolean has_own = weight->own != EMBER_UNKNOWN;
  gboolean has_total = weight->total != EMBER_UNKNOWN;
  Children children;
  if (!sum_children(weighing, row, &children) || (has_own && !is_countable(weight->own)) ||
      (has_total && !is_countable(weight->total)) || !is_countable(weight->step))
    return FALSE;

  gint64 from_parts = children.total + (has_own ? weight->own : 0);
  gint64 unexplained = has_total ? weight->total - from_parts : 0;
  if (!has_total) {
    weight->total = from_parts;
    weight->step = children.give_way;
    weighing->repairs[row].growth = children.growth;
  } else if (has_own && weighing->tree->prefers_own && ABS(unexplained) <= weight->step) {
    weight->total = from_parts;
  } else if (has_own && is_default && unexplained > children.steps + 2 * weight->step) {
    ember_tree_rows_get_entry(weighing->tree, row)->stated_self = weight->own;
  } else if (has_own && is_default && children.total <= weight->total &&
             -unexplained > children.growth + children.give_way + 2 * weight->step) {
    /* A row that slipped a level, under its own sibling, may leave no other trace. */
    ember_profile_builder_warn(weighing->tree->builder,
                               ember_tree_rows_get_entry(weighing->tree, row)->row.line,
                               _("A frame’s own weight and the frames that it calls add up to more "
                                 "than its total. A row below it may be at the wrong level."));
  }

  if (children.total > weight->total && !weighing->allows_negatives)
    grow(weighing, row, &children);
  weight->own = weight->total - children.total;
  return is_countable(weight->total);
}

/* Taking growth back */

static EmberFunctionId
get_function(const Weighing *weighing, guint row)
{
  const EmberTreeRow *found = &ember_tree_rows_get_entry(weighing->tree, row)->row;
  const EmberProfile *profile = ember_profile_builder_peek(weighing->tree->builder);
  return found->role == EMBER_ROW_FUNCTION ? profile->frames[found->frame].function : EMBER_ROOT;
}

static void
rate_prominence(const Weighing *weighing)
{
  const EmberProfile *profile = ember_profile_builder_peek(weighing->tree->builder);
  g_autofree double *totals = g_new0(double, profile->n_functions);
  for (guint row = 0; row < weighing->n_rows; row++)
    totals[get_function(weighing, row)] += (double)weighing->weights[row].total;

  for (guint row = 0; row < weighing->n_rows; row++) {
    guint parent = ember_tree_rows_get_entry(weighing->tree, row)->parent;
    const Repair *above = parent == EMBER_NONE ? NULL : &weighing->repairs[parent];
    Repair *repair = &weighing->repairs[row];
    double own = totals[get_function(weighing, row)];

    repair->top = above ? above->top : row;
    if (above && above->overflows)
      repair->prominence = own;
    else
      repair->prominence = above && above->prominence >= 0 ? MAX(own, above->prominence) : -1;
  }
}

static int
compare_prominence(gconstpointer a, gconstpointer b, gpointer repairs)
{
  double first = ((const Repair *)repairs)[*(const guint *)a].prominence;
  double second = ((const Repair *)repairs)[*(const guint *)b].prominence;
  return (first > second) - (first < second);
}

static void
take_growth_back(const Weighing *weighing)
{
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
  rate_prominence(weighing);
  for (guint row = 0; row < weighing->n_rows; row++) {
    if (weighing->repairs[row].prominence >= 0 && weighing->weights[row].own > 0)
      g_array_append_val(rows, row);
  }
  g_array_sort_with_data(rows, compare_prominence, weighing->repairs);

  /* A rounding step from each is nearly always enough. A second round takes whatever is left. */
  for (guint i = 0; i < 2 * rows->len; i++) {
    guint row = g_array_index(rows, guint, i < rows->len ? i : i - rows->len);
    EmberRowWeight *weight = &weighing->weights[row];
    gint64 *owed = &weighing->repairs[weighing->repairs[row].top].growth;
    gint64 taken = MIN(*owed, i < rows->len ? MIN(weight->step, weight->own) : weight->own);
    weight->own -= taken;
    *owed -= taken;
  }
}

gboolean
ember_tree_rows_derive_self(EmberTreeRows *self, guint metric, GError **error)
{
  GArray *weights = g_array_index(self->metrics, EmberTreeMetric, metric).weights;
  g_autofree Repair *repairs = g_new0(Repair, weights->len);
  Weighing weighing = {self, (EmberRowWeight *)weights->data, repairs, weights->len,
                       self->trusts_totals};
  for (guint row = 0; row < weighing.n_rows; row++) {
    const EmberRowWeight *weight = &weighing.weights[row];
    gint64 stated = weight->total != EMBER_UNKNOWN ? weight->total : weight->own;
    weighing.allows_negatives |= stated < 0 && stated != EMBER_UNKNOWN;
  }

  for (guint row = weighing.n_rows; row-- > 0;) {
    if (!settle(&weighing, row, metric == 0))
      return ember_refuse_weights(ember_tree_rows_get_entry(self, row)->row.line, error);
  }

  if (weighing.n_repaired > 0) {
    take_growth_back(&weighing);
    ember_profile_builder_warn(
        self->builder, weighing.first_repaired_line,
        ngettext("Rounding in the file makes %u frame lighter than the frames that it calls. The "
                 "figures around it were adjusted to fit.",
                 "Rounding in the file makes %u frames lighter than the frames that they call. The "
                 "figures around them were adjusted to fit.",
                 weighing.n_repaired),
        weighing.n_repaired);
  }
  return TRUE;
}

gboolean
ember_refuse_weights(guint64 line, GError **error)
{
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
              _("The weights at line %llu are too large to count."), (unsigned long long)line);
  return FALSE;
}
