/* Self weights from rounded totals. */
#include "model/profile/ember-error.h"
#include "parsers/input/tables/ember-tree-rows-private.h"

#include <glib/gi18n.h>

typedef struct {
  EmberTreeRows *tree;
  EmberRowWeight *weights;
  gboolean allows_negatives; /* as in a difference, where children may well outweigh a parent */
  guint n_repaired;
  guint64 first_repaired_line;
} Weighing;

typedef struct {
  gint64 total;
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
    sum->steps = MIN(sum->steps + weight->step, EMBER_MAX_WEIGHT);
    sum->give_way = MIN(sum->give_way + CLAMP(weight->total, 0, weight->step), EMBER_MAX_WEIGHT);
    if (!is_countable(sum->total))
      return FALSE;
  }
  return TRUE;
}

/* Settles a row's total once its children's are settled. It grows only by what rounding in the
 * children cannot explain. FALSE on overflow. */
static gboolean
settle_total(Weighing *weighing, guint row, gboolean is_default)
{
  EmberTreeEntry *entry = ember_tree_rows_get_entry(weighing->tree, row);
  EmberRowWeight *weight = &weighing->weights[row];
  gboolean has_own = weight->own != EMBER_UNKNOWN;
  Children children;
  if (!sum_children(weighing, row, &children) || (has_own && !is_countable(weight->own)) ||
      !is_countable(weight->step))
    return FALSE;

  gint64 from_parts = children.total + (has_own ? weight->own : 0);
  if (weight->total == EMBER_UNKNOWN) {
    weight->total = from_parts;
    weight->step = children.give_way;
    return is_countable(from_parts);
  }
  if (!is_countable(weight->total))
    return FALSE;

  gint64 unexplained = weight->total - from_parts;
  if (has_own && weighing->tree->prefers_own && ABS(unexplained) <= weight->step)
    weight->total = from_parts;
  else if (has_own && is_default && unexplained > children.steps + 2 * weight->step)
    entry->stated_self = weight->own;

  gint64 excess = children.total - weight->total;
  if (excess <= 0 || weighing->allows_negatives)
    return is_countable(weight->total);

  if (excess > children.give_way + weight->step) {
    ember_profile_builder_warn(weighing->tree->builder, entry->row.line,
                               _("A frame weighs less than the frames that it calls, by more than "
                                 "rounding explains. It was given their weight."));
    weight->total = children.total;
  } else {
    weighing->n_repaired++;
    weighing->first_repaired_line = entry->row.line;
    if (excess > children.give_way)
      weight->total = children.total;
  }
  return TRUE;
}

static int
compare_totals(gconstpointer a, gconstpointer b)
{
  const EmberRowWeight *first = *(EmberRowWeight *const *)a;
  const EmberRowWeight *second = *(EmberRowWeight *const *)b;
  if (first->total != second->total)
    return first->total < second->total ? -1 : 1;
  return (first > second) - (first < second);
}

/* Takes `excess` from a row's children: a rounding step each, lightest first so that the hot path
 * keeps its printed figures, and any rest from the heaviest. */
static void
trim_children(Weighing *weighing, guint row, gint64 excess)
{
  g_autoptr(GPtrArray) children = g_ptr_array_new();
  guint child = ember_tree_rows_get_entry(weighing->tree, row)->first_child;
  for (; child != EMBER_NONE;
       child = ember_tree_rows_get_entry(weighing->tree, child)->next_sibling)
    g_ptr_array_add(children, &weighing->weights[child]);
  g_ptr_array_sort(children, compare_totals);

  for (guint i = 0; i < 2 * children->len && excess > 0; i++) {
    gboolean is_first_round = i < children->len;
    EmberRowWeight *weight = children->pdata[is_first_round ? i : 2 * children->len - 1 - i];
    gint64 taken = MIN(excess, is_first_round ? MIN(weight->step, weight->total) : weight->total);
    weight->total -= taken;
    excess -= taken;
  }
}

static void
warn_of_repairs(const Weighing *weighing)
{
  if (weighing->n_repaired == 0)
    return;
  ember_profile_builder_warn(
      weighing->tree->builder, weighing->first_repaired_line,
      ngettext("Rounding in the file makes %u frame lighter than the frames that it calls. Their "
               "figures were adjusted to fit.",
               "Rounding in the file makes %u frames lighter than the frames that they call. Their "
               "figures were adjusted to fit.",
               weighing->n_repaired),
      weighing->n_repaired);
}

gboolean
ember_tree_rows_derive_self(EmberTreeRows *self, guint metric, GError **error)
{
  GArray *weights = g_array_index(self->metrics, EmberTreeMetric, metric).weights;
  Weighing weighing = {self, (EmberRowWeight *)weights->data, self->trusts_totals};
  for (guint row = 0; row < weights->len; row++) {
    const EmberRowWeight *weight = &weighing.weights[row];
    gint64 stated = weight->total != EMBER_UNKNOWN ? weight->total : weight->own;
    weighing.allows_negatives |= stated < 0 && stated != EMBER_UNKNOWN;
  }

  for (guint row = weights->len; row-- > 0;) {
    if (!settle_total(&weighing, row, metric == 0)) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                  _("The weights at line %llu are too large to count."),
                  (unsigned long long)ember_tree_rows_get_entry(self, row)->row.line);
      return FALSE;
    }
  }

  for (guint row = 0; row < weights->len; row++) {
    EmberRowWeight *weight = &weighing.weights[row];
    Children children;
    sum_children(&weighing, row, &children);
    weight->own = weight->total - children.total;
    if (weight->own < 0 && !weighing.allows_negatives) {
      trim_children(&weighing, row, -weight->own);
      weight->own = 0;
    }
  }
  warn_of_repairs(&weighing);
  return TRUE;
}
