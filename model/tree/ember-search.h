/* What a pattern finds in a call tree. */
#pragma once

#include "model/tree/ember-call-tree.h"
#include "model/tree/ember-pattern.h"

/* The result of a search in one tree. Immutable and reference counted. */
typedef struct {
  EmberCallTree *tree;
  char *text;
  EmberSearchFlags flags;
  guint8 *functions;       /* per function: whether it matches */
  guint8 *marks;           /* per node: whether its stack holds a match */
  gint64 matched;          /* the weight of those stacks, so nested hits count once */
  gboolean is_lower_bound; /* in a list of frames, `matched` is only the widest hit */
  guint32 n_frames;        /* matching nodes */
} EmberSearch;

/* `previous` (nullable) saves matching the names again when only the tree has changed. */
EmberSearch *ember_search_new(EmberCallTree *tree, const char *text, EmberSearchFlags flags,
                              const EmberSearch *previous, GCancellable *cancellable,
                              GError **error);
EmberSearch *ember_search_ref(EmberSearch *self);
void ember_search_unref(EmberSearch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSearch, ember_search_unref)
