/* From the rows of a finished tree to stacks and samples. */
#include "model/symbols/ember-symbol.h"
#include "parsers/adapters/ember-tree-rows-private.h"

#include <glib/gi18n.h>

typedef struct {
  gint64 depth;
  guint row;
} OpenRow;

/* How much further than its parent a row is indented. */
typedef struct {
  gint64 step;
  guint64 line;
} Indent;

static void
clear_metric(gpointer metric)
{
  g_array_unref(((EmberTreeMetric *)metric)->weights);
}

EmberTreeRows *
ember_tree_rows_new(EmberProfileBuilder *builder)
{
  EmberTreeRows *self = g_new0(EmberTreeRows, 1);
  self->builder = builder;
  self->entries = g_array_new(FALSE, FALSE, sizeof(EmberTreeEntry));
  self->metrics = g_array_new(FALSE, FALSE, sizeof(EmberTreeMetric));
  g_array_set_clear_func(self->metrics, clear_metric);
  self->open_rows = g_array_new(FALSE, FALSE, sizeof(OpenRow));
  self->indents = g_array_new(FALSE, FALSE, sizeof(Indent));
  return self;
}

void
ember_tree_rows_free(EmberTreeRows *self)
{
  g_array_unref(self->entries);
  g_array_unref(self->metrics);
  g_array_unref(self->open_rows);
  g_array_unref(self->indents);
  g_free(self);
}

guint
ember_tree_rows_add_metric(EmberTreeRows *self, guint metric, guint decimals)
{
  EmberTreeMetric added = {metric, decimals, g_array_new(FALSE, FALSE, sizeof(EmberRowWeight))};
  if (self->metrics->len == 0)
    ember_profile_builder_set_default_metric(self->builder, metric);
  g_array_append_val(self->metrics, added);
  return self->metrics->len - 1;
}

void
ember_tree_rows_prefer_own(EmberTreeRows *self)
{
  self->prefers_own = TRUE;
}

void
ember_tree_rows_trust_totals(EmberTreeRows *self)
{
  self->trusts_totals = TRUE;
}

void
ember_tree_rows_set_indent_step(EmberTreeRows *self, guint step)
{
  self->step = step;
}

void
ember_tree_rows_set_reversed(EmberTreeRows *self)
{
  self->is_reversed = TRUE;
  ember_profile_builder_note(self->builder,
                             _("The file shows its stacks leaf first. They have been turned round, "
                               "so any that it cut off start below their true root."));
}

guint
ember_tree_rows_add(EmberTreeRows *self, guint parent, const EmberTreeRow *row)
{
  guint index = self->entries->len;
  EmberTreeEntry entry = {*row, parent, EMBER_NONE, EMBER_NONE, EMBER_UNKNOWN, EMBER_UNKNOWN};
  if (parent != EMBER_NONE) {
    entry.next_sibling = ember_tree_rows_get_entry(self, parent)->first_child;
    ember_tree_rows_get_entry(self, parent)->first_child = index;
  }
  g_array_append_val(self->entries, entry);

  EmberRowWeight unknown = {EMBER_UNKNOWN, EMBER_UNKNOWN, 0};
  for (guint i = 0; i < self->metrics->len; i++)
    g_array_append_val(g_array_index(self->metrics, EmberTreeMetric, i).weights, unknown);
  ember_profile_builder_charge(self->builder, sizeof entry + self->metrics->len * sizeof unknown);
  return index;
}

guint
ember_tree_rows_find_parent(EmberTreeRows *self, gint64 depth)
{
  for (GArray *open = self->open_rows; open->len > 0; g_array_set_size(open, open->len - 1)) {
    const OpenRow *last = &g_array_index(open, OpenRow, open->len - 1);
    if (last->depth < depth)
      return last->row;
  }
  return EMBER_NONE;
}

guint
ember_tree_rows_add_at_depth(EmberTreeRows *self, gint64 depth, const EmberTreeRow *row)
{
  OpenRow open = {depth, ember_tree_rows_add(self, ember_tree_rows_find_parent(self, depth), row)};
  g_array_append_val(self->open_rows, open);
  return open.row;
}

static void
warn_of_indent(EmberTreeRows *self, guint64 line)
{
  ember_profile_builder_warn(self->builder, line,
                             _("A row is indented out of step with the others, so it or the rows "
                               "after it may be under the wrong caller."));
}

guint
ember_tree_rows_add_at_indent(EmberTreeRows *self, gint64 indent, const EmberTreeRow *row)
{
  GArray *open = self->open_rows;
  guint added = ember_tree_rows_add_at_depth(self, indent, row);
  if (open->len > 1) {
    Indent noted = {indent - g_array_index(open, OpenRow, open->len - 2).depth, row->line};
    g_array_append_val(self->indents, noted);
  } else {
    if (added > 0 && indent != self->margin)
      warn_of_indent(self, row->line);
    self->margin = indent;
  }
  return added;
}

/* By a majority vote. */
static gint64
find_usual_step(EmberTreeRows *self)
{
  gint64 usual = 0;
  guint lead = 0;
  for (guint i = 0; i < self->indents->len; i++) {
    gint64 step = g_array_index(self->indents, Indent, i).step;
    usual = lead == 0 ? step : usual;
    lead = step == usual ? lead + 1 : lead - 1;
  }
  return usual;
}

static void
check_indents(EmberTreeRows *self)
{
  gint64 usual = self->step ? self->step : find_usual_step(self);
  for (guint i = 0; i < self->indents->len; i++) {
    const Indent *indent = &g_array_index(self->indents, Indent, i);
    if (indent->step != usual)
      warn_of_indent(self, indent->line);
  }
}

EmberRowRole
ember_tree_rows_get_role(EmberTreeRows *self, guint row)
{
  return ember_tree_rows_get_entry(self, row)->row.role;
}

EmberRowWeight *
ember_tree_rows_get_weight(EmberTreeRows *self, guint row, guint metric)
{
  GArray *weights = g_array_index(self->metrics, EmberTreeMetric, metric).weights;
  return &g_array_index(weights, EmberRowWeight, row);
}

void
ember_tree_rows_set_calls(EmberTreeRows *self, guint row, gint64 calls)
{
  ember_tree_rows_get_entry(self, row)->calls = calls;
}

/* The stack that ends in the entry's frame, running at `line` unless that is 0. */
static EmberStackId
make_stack(EmberTreeRows *self, const EmberTreeEntry *entry, guint32 line)
{
  if (entry->row.role != EMBER_ROW_FUNCTION)
    return entry->callers;

  EmberFrameId frame = entry->row.frame;
  if (line > 0) {
    EmberFrame known = ember_profile_builder_peek(self->builder)->frames[frame];
    frame = ember_profile_builder_frame(self->builder, known.function, line, known.kind);
  }
  return ember_profile_builder_stack(self->builder, entry->callers, frame);
}

static gboolean
names_thread(EmberTreeRows *self, EmberFrameId frame)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  const char *symbol = profile->functions[profile->frames[frame].function].symbol;
  gint64 pid;
  gint64 tid;
  return symbol[0] == '[' && ember_symbol_names_thread(symbol, &pid, &tid);
}

/* `stack` from its last frame to its first, except that a thread's frame stays first. */
static EmberStackId
turn_round(EmberTreeRows *self, EmberStackId stack)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  EmberStackId first = stack;
  guint64 depth = 0;
  for (; first != EMBER_ROOT && profile->stack_parent[first] != EMBER_ROOT; depth++)
    first = profile->stack_parent[first];
  /* Turning a tree costs its size times its depth, which the memory limit has to bound. */
  if (first == EMBER_ROOT ||
      !ember_profile_builder_charge(self->builder, depth * sizeof(EmberStackId)))
    return EMBER_ROOT;

  EmberStackId base = names_thread(self, profile->stack_frame[first]) ? first : EMBER_ROOT;
  EmberStackId turned = base;
  for (; stack != base; stack = profile->stack_parent[stack])
    turned = ember_profile_builder_stack(self->builder, turned, profile->stack_frame[stack]);
  return turned;
}

static gboolean
has_self(EmberTreeRows *self, guint row)
{
  for (guint i = 0; i < self->metrics->len; i++) {
    if (ember_tree_rows_get_weight(self, row, i)->own != 0)
      return TRUE;
  }
  return FALSE;
}

static void
add_sample(EmberTreeRows *self, guint row)
{
  const EmberTreeEntry *entry = ember_tree_rows_get_entry(self, row);
  gboolean is_function = entry->row.role == EMBER_ROW_FUNCTION;
  gboolean has_calls = is_function && entry->calls != EMBER_UNKNOWN;
  if (!has_calls && !has_self(self, row))
    return;

  EmberStackId stack = make_stack(self, entry, 0);
  if (self->is_reversed)
    stack = turn_round(self, stack);
  EmberSampleId sample = ember_profile_builder_sample(self->builder, stack, entry->row.thread);
  for (guint i = 0; i < self->metrics->len; i++) {
    const EmberTreeMetric *metric = &g_array_index(self->metrics, EmberTreeMetric, i);
    EmberDecimal weight = {ember_tree_rows_get_weight(self, row, i)->own, metric->decimals};
    ember_profile_builder_add_decimal(self->builder, sample, metric->id, weight);
  }

  if (has_calls)
    ember_profile_builder_set_calls(self->builder, sample, entry->calls);
  /* A stated self weight is in the metric's final scale, which is only known for whole numbers. */
  if (is_function && entry->stated_self != EMBER_UNKNOWN && !self->is_reversed &&
      g_array_index(self->metrics, EmberTreeMetric, 0).decimals == 0) {
    ember_profile_builder_set_stated_self(self->builder, sample, entry->stated_self);
    ember_tree_rows_note_collapsed(self->builder);
  }
}

gboolean
ember_tree_rows_finish(EmberTreeRows *self, GError **error)
{
  check_indents(self);
  for (guint i = 0; i < self->metrics->len; i++) {
    if (!ember_tree_rows_derive_self(self, i, error))
      return FALSE;
  }

  for (guint row = 0; row < self->entries->len; row++) {
    if (!ember_profile_builder_check(self->builder, error))
      return FALSE;
    EmberTreeEntry *entry = ember_tree_rows_get_entry(self, row);
    const EmberTreeEntry *parent =
        entry->parent != EMBER_NONE ? ember_tree_rows_get_entry(self, entry->parent) : NULL;
    if (entry->row.role == EMBER_ROW_FUNCTION || entry->row.role == EMBER_ROW_SUM)
      entry->row.thread = parent ? parent->row.thread : EMBER_NONE;
    entry->callers = parent ? make_stack(self, parent, entry->row.caller_line) : EMBER_ROOT;
    add_sample(self, row);
  }
  return TRUE;
}

void
ember_tree_rows_note_collapsed(EmberProfileBuilder *builder)
{
  ember_profile_builder_note(builder,
                             _("Some rows were collapsed or left out when the tree was exported. "
                               "What they hid counts as their parent’s self weight."));
}
