/* Filters and sorts a table of functions. */
#include "widgets/tables/ember-function-rows.h"

#include <math.h>

typedef struct {
  EmberFunctionId function;
  guint32 rank;
  long double number;
  const char *text;
} SortKey;

EmberFunctionRows *
ember_function_rows_new(EmberFunctionTable *functions, EmberSearch *search,
                        EmberFunctionOptions options)
{
  EmberFunctionRows *self = g_rc_box_new0(EmberFunctionRows);
  self->options = options;
  self->table = ember_function_table_ref(functions);
  if (search && search->tree->profile == functions->tree->profile)
    self->search = ember_search_ref(search);
  self->functions = g_array_new(FALSE, FALSE, sizeof(EmberFunctionId));
  return self;
}

EmberFunctionRows *
ember_function_rows_ref(EmberFunctionRows *self)
{
  return g_rc_box_acquire(self);
}

static void
clear_rows(gpointer data)
{
  EmberFunctionRows *self = data;
  ember_function_table_unref(self->table);
  g_clear_pointer(&self->search, ember_search_unref);
  g_array_unref(self->functions);
}

void
ember_function_rows_unref(EmberFunctionRows *self)
{
  g_rc_box_release_full(self, clear_rows);
}

EmberFunctionId
ember_function_rows_get(const EmberFunctionRows *self, guint position)
{
  return self && position < self->functions->len
             ? g_array_index(self->functions, EmberFunctionId, position)
             : EMBER_NONE;
}

guint
ember_function_rows_find(const EmberFunctionRows *self, EmberFunctionId function)
{
  for (guint i = 0; i < self->functions->len; i++)
    if (ember_function_rows_get(self, i) == function)
      return i;
  return G_MAXUINT;
}

/* A byte per function, taken from the table of functions; NULL without a search. */
static guint8 *
find_matches(const EmberFunctionRows *self)
{
  const EmberProfile *profile = self->table->tree->profile;
  if (!self->search)
    return NULL;
  guint8 *matches = g_memdup2(self->search->functions, profile->n_functions);
  for (guint32 i = 0; i < self->table->n_listed; i++) {
    EmberFunctionId id = self->table->listed[i];
    if (self->search->functions[id] && self->options.kind == EMBER_TABLE_MODULES)
      matches[profile->functions[id].module_row] = TRUE;
    if (self->search->functions[id] && self->options.kind == EMBER_TABLE_PACKAGES)
      matches[profile->functions[id].package_row] = TRUE;
  }
  return matches;
}

static SortKey
make_key(const EmberFunctionRows *self, EmberFunctionId id, double change, gboolean is_noise)
{
  const EmberFunction *function = &self->table->tree->profile->functions[id];
  const EmberFigures *figures = &self->table->figures[id];
  gboolean by_self = self->options.by_self;
  SortKey key = {.function = id};

  switch (self->options.column) {
  case EMBER_FUNCTION_COLUMN_NAME:
    key.text = self->options.raw_names ? function->symbol : function->name;
    break;
  case EMBER_FUNCTION_COLUMN_MODULE:
    key.text =
        strrchr(function->module, '/') ? strrchr(function->module, '/') + 1 : function->module;
    break;
  case EMBER_FUNCTION_COLUMN_SELF:
  case EMBER_FUNCTION_COLUMN_SELF_SHARE:
    key.number = figures->self;
    break;
  case EMBER_FUNCTION_COLUMN_TOTAL:
  case EMBER_FUNCTION_COLUMN_TOTAL_SHARE:
    key.number = figures->total;
    break;
  case EMBER_FUNCTION_COLUMN_CALLS:
    key.number = figures->calls;
    break;
  case EMBER_FUNCTION_COLUMN_BEFORE:
    key.number = by_self ? figures->baseline_self : figures->baseline_total;
    break;
  case EMBER_FUNCTION_COLUMN_AFTER:
    key.number = by_self ? figures->self : figures->total;
    break;
  case EMBER_FUNCTION_COLUMN_CHANGE:
    key.number = self->options.side == EMBER_SIDE_BOTH ? change : fabs(change);
    break;
  case EMBER_FUNCTION_COLUMN_VERDICT:
    key.number = is_noise ? -1 / (1 + fabs(change)) : fabs(change);
    break;
  }
  return key;
}

static int
compare_keys(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberFunctionOptions *options = data;
  const SortKey *first = a;
  const SortKey *second = b;
  int order = first->text ? g_ascii_strcasecmp(first->text, second->text)
                          : (first->number > second->number) - (first->number < second->number);
  if (order)
    return options->ascending ? order : -order;
  return (first->rank > second->rank) - (first->rank < second->rank);
}

static void
consider(EmberFunctionRows *self, GArray *keys, EmberFunctionId id)
{
  EmberChange change = {0};
  if (self->table->tree->baseline)
    change = ember_change_measure(self->table->tree, id, &self->table->figures[id]);
  const EmberDifference *difference = self->options.by_self ? &change.self : &change.total;
  EmberSide side = EMBER_SIDE_BOTH;
  if (difference->verdict != EMBER_SAME)
    side = difference->verdict == EMBER_SLOWER ? EMBER_SIDE_REGRESSIONS : EMBER_SIDE_IMPROVEMENTS;

  self->n_regressions += side == EMBER_SIDE_REGRESSIONS;
  self->n_improvements += side == EMBER_SIDE_IMPROVEMENTS;
  if (self->options.side != EMBER_SIDE_BOTH && self->options.side != side)
    return;
  SortKey key = make_key(self, id, difference->amount, difference->verdict == EMBER_SAME);
  key.rank = keys->len;
  g_array_append_val(keys, key);
}

void
ember_function_rows_list(gpointer rows, GCancellable *cancellable)
{
  EmberFunctionRows *self = rows;
  g_autofree guint8 *matches = find_matches(self);
  if (self->options.kind != EMBER_TABLE_FUNCTIONS) {
    g_autoptr(EmberFunctionTable) functions = self->table;
    self->table = ember_function_table_new(functions->tree, self->options.kind);
  }

  g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(SortKey));
  EmberFunctionId scope = self->options.scope;
  for (guint32 i = 0; i < self->table->n_listed; i++) {
    EmberFunctionId id = self->table->listed[i];
    const EmberFunction *function = &self->table->tree->profile->functions[id];
    self->has_calls |= self->table->figures[id].calls != EMBER_UNKNOWN;
    self->has_modules |= *function->module && self->options.kind == EMBER_TABLE_FUNCTIONS;
    if (function->kind == EMBER_KIND_GROUP && !ember_profile_has_stacks(self->table->tree->profile))
      continue;
    if ((!matches || matches[id]) &&
        (scope == EMBER_ROOT || scope == function->module_row || scope == function->package_row))
      consider(self, keys, id);
  }

  if (g_cancellable_is_cancelled(cancellable))
    return;
  g_array_sort_with_data(keys, compare_keys, &self->options);
  for (guint i = 0; i < keys->len; i++)
    g_array_append_val(self->functions, g_array_index(keys, SortKey, i).function);
}
