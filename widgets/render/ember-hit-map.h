/* Which branches of a view tree lead to a hit of a search, found without unfolding them. */
#pragma once

#include "model/tree/ember-search.h"
#include "model/tree/ember-view-tree.h"

typedef struct _EmberHitMap EmberHitMap;

/* The view tree keeps it until it is asked about another search. */
const EmberHitMap *ember_hit_map_obtain(EmberViewTree *view_tree, const EmberSearch *search);
/* The same with one function as the only hit. */
const EmberHitMap *ember_hit_map_obtain_for_function(EmberViewTree *view_tree,
                                                     EmberFunctionId function);
/* Whether the branch, or any that lies beyond it, is a hit. */
gboolean ember_hit_map_holds(const EmberHitMap *self, const EmberBranch *branch);
