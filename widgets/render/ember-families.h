/* Which parts of the user's own code get a colour of their own. It goes by the whole profile, so
 * that no filter changes a colour. */
#pragma once

#include "model/tree/ember-call-tree.h"

#define EMBER_MOST_FAMILIES 7

typedef enum {
  EMBER_FAMILY_PACKAGE, /* or module */
  EMBER_FAMILY_CLASS,   /* or file */
  EMBER_FAMILY_FUNCTION,
} EmberFamilyLevel;

typedef struct {
  EmberFamilyLevel level; /* the coarsest that parts the own code */
  gboolean prefers_kinds; /* kinds of frame tell more than whose code it is */
  guint n_ranked;
  char *ranked[EMBER_MOST_FAMILIES]; /* those that cover most of the graph */
} EmberFamilies;

/* They last as long as the tree. For any thread. */
const EmberFamilies *ember_families_obtain(const EmberCallTree *tree);
char *ember_families_dup_name(const EmberFamilies *self, const EmberProfile *profile,
                              const EmberFunction *function);
