/* The rows of a table of functions, filtered and sorted. Needs no GTK, and any thread may list. */
#pragma once

#include "model/tree/ember-changes.h"
#include "model/tree/ember-search.h"

/* In the order of the template. */
typedef enum {
  EMBER_FUNCTION_COLUMN_NAME,
  EMBER_FUNCTION_COLUMN_SELF,
  EMBER_FUNCTION_COLUMN_SELF_SHARE,
  EMBER_FUNCTION_COLUMN_TOTAL,
  EMBER_FUNCTION_COLUMN_TOTAL_SHARE,
  EMBER_FUNCTION_COLUMN_CALLS,
  EMBER_FUNCTION_COLUMN_BEFORE,
  EMBER_FUNCTION_COLUMN_AFTER,
  EMBER_FUNCTION_COLUMN_CHANGE,
  EMBER_FUNCTION_COLUMN_VERDICT,
  EMBER_FUNCTION_COLUMN_MODULE,
} EmberFunctionColumn;

typedef enum {
  EMBER_SIDE_BOTH,
  EMBER_SIDE_REGRESSIONS,
  EMBER_SIDE_IMPROVEMENTS,
} EmberSide;

typedef struct {
  EmberTableKind kind;
  EmberFunctionId scope; /* a module's or package's row, to list its functions; or EMBER_ROOT */
  EmberFunctionColumn column;
  gboolean ascending;
  gboolean raw_names;
  /* In a comparison. On one side, changes are sorted by their size. */
  EmberSide side;
  gboolean by_self;
} EmberFunctionOptions;

typedef struct {
  EmberFunctionOptions options;
  EmberFunctionTable *table;
  EmberSearch *search; /* nullable; a group is listed if it or one of its functions matches */

  /* Set by ember_function_rows_list(). */
  GArray *functions; /* of EmberFunctionId */
  guint n_regressions;
  guint n_improvements;
  gboolean has_calls;
  gboolean has_modules;
} EmberFunctionRows;

/* Cheap. `functions` is a table of functions; `search` counts only if it is of the same profile. */
EmberFunctionRows *ember_function_rows_new(EmberFunctionTable *functions, EmberSearch *search,
                                           EmberFunctionOptions options);
/* Does the work, once. Afterwards `table` is of the kind in the options. */
void ember_function_rows_list(gpointer rows, GCancellable *cancellable);
EmberFunctionRows *ember_function_rows_ref(EmberFunctionRows *self);
void ember_function_rows_unref(EmberFunctionRows *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFunctionRows, ember_function_rows_unref)

/* EMBER_NONE past the last row, or if `self` is NULL. */
EmberFunctionId ember_function_rows_get(const EmberFunctionRows *self, guint position);
/* G_MAXUINT if it is not listed. */
guint ember_function_rows_find(const EmberFunctionRows *self, EmberFunctionId function);
