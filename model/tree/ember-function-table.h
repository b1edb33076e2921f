/* Figures per function, module or package. Immutable, and safe to share between threads. */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef enum {
  EMBER_TABLE_FUNCTIONS,
  EMBER_TABLE_MODULES,
  EMBER_TABLE_PACKAGES,
} EmberTableKind;

typedef struct {
  gint64 self;          /* EMBER_UNKNOWN in a list of frames */
  gint64 total;         /* recursion counted once */
  gint64 calls;         /* or EMBER_UNKNOWN */
  gint64 baseline_self; /* unscaled; 0 outside comparisons */
  gint64 baseline_total;
  guint32 n_frames; /* places in the tree, or entries in a list of frames */
  gboolean
      is_lower_bound; /* `total` is the widest of several listed frames, or lacks omitted ones */
} EmberFigures;

/* Reference counted. */
typedef struct {
  EmberCallTree *tree;
  EmberFigures *figures; /* indexed by EmberFunctionId; zero for those not in the tree */
  /* Those to list, heaviest self first, then heaviest total, then by name. The rows that head
   * threads and processes have figures but are not listed. */
  guint32 n_listed;
  EmberFunctionId *listed;
  gboolean is_exact; /* FALSE if the figures come from an estimated tree */
} EmberFunctionTable;

/* For modules and packages, the ids are EmberFunction.module_row and .package_row. */
EmberFunctionTable *ember_function_table_new(EmberCallTree *tree, EmberTableKind kind);
/* The figures alone, which spares the sorting. */
EmberFunctionTable *ember_function_table_new_unlisted(EmberCallTree *tree, EmberTableKind kind);
/* The same for the functions that are set in `wanted`, a byte each. The rest take no memory, and
 * their figures mean nothing. */
EmberFunctionTable *ember_function_table_new_partial(EmberCallTree *tree, const guint8 *wanted);
/* As ember_function_table_new() for functions. It takes the figures of `previous`, such a table of
 * another tree, where they still hold. */
EmberFunctionTable *ember_function_table_renew(EmberCallTree *tree,
                                               const EmberFunctionTable *previous);
EmberFunctionTable *ember_function_table_ref(EmberFunctionTable *self);
void ember_function_table_unref(EmberFunctionTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFunctionTable, ember_function_table_unref)

/* Whether the profile has a frame that stands for others, which may be those of any function. */
gboolean ember_call_tree_omits_frames(const EmberCallTree *tree);
