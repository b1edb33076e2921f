/* Which branches of an outline lead to a hit of a search, found without unfolding them. */
#pragma once

#include "model/tree/ember-outline.h"
#include "model/tree/ember-search.h"

typedef struct _EmberHitMap EmberHitMap;

/* The outline keeps it until it is asked about another search. */
const EmberHitMap *ember_hit_map_obtain(EmberOutline *outline, const EmberSearch *search);
/* Whether the branch, or any that lies beyond it, is a hit. */
gboolean ember_hit_map_holds(const EmberHitMap *self, const EmberBranch *branch);
