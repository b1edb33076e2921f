/* Where the user's own code spends the weight. Immutable, and safe to share between threads. */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef struct {
  EmberFunctionId function;
  gint64 total; /* of the samples in which it is the innermost own function */
  /* The innermost function of others that holds more than half of that, or EMBER_NONE. */
  EmberFunctionId mostly;
  EmberNodeId node; /* the one of its nodes with most of that weight */
} EmberHotspot;

/* Reference counted. */
typedef struct {
  guint32 n_hotspots;
  EmberHotspot *hotspots; /* heaviest first */
  EmberHotspot outside;   /* the samples without own code; its `function` is EMBER_ROOT */
} EmberHotspots;

/* A list of frames has none. */
EmberHotspots *ember_hotspots_new(const EmberCallTree *tree);
/* The same, but only the first `n_explained` have their `mostly` and `node`. */
EmberHotspots *ember_hotspots_new_explaining(const EmberCallTree *tree, guint32 n_explained);
/* Only the first of those, and nothing of `outside` but its total. */
EmberHotspots *ember_hotspots_new_heaviest(const EmberCallTree *tree);
EmberHotspots *ember_hotspots_ref(EmberHotspots *self);
void ember_hotspots_unref(EmberHotspots *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberHotspots, ember_hotspots_unref)
