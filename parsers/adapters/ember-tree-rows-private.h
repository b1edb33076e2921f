/* What the two halves of EmberTreeRows share. */
#pragma once

#include "parsers/adapters/ember-tree-rows.h"

typedef struct {
  EmberTreeRow row;
  guint parent; /* precedes its children */
  guint first_child;
  guint next_sibling;
  gint64 calls;
  gint64 stated_self;   /* see EmberProfile.sample_stated_self */
  EmberStackId callers; /* the stack below its frame */
} EmberTreeEntry;

typedef struct {
  guint id;
  guint decimals;
  GArray *weights; /* of EmberRowWeight, per row */
} EmberTreeMetric;

struct _EmberTreeRows {
  EmberProfileBuilder *builder;
  GArray *entries;
  GArray *metrics;
  GArray *open_rows;
  GArray *indents;
  guint step;
  gint64 margin; /* the indentation of the latest outermost row */
  gboolean prefers_own;
  gboolean trusts_totals;
  gboolean is_reversed;
};

static inline EmberTreeEntry *
ember_tree_rows_get_entry(EmberTreeRows *self, guint row)
{
  return &g_array_index(self->entries, EmberTreeEntry, row);
}

/* Makes the metric's totals consistent and replaces each row's `own` by its derived self weight. */
gboolean ember_tree_rows_derive_self(EmberTreeRows *self, guint metric, GError **error);
