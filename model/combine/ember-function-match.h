/* Telling which functions of two runs are the same, although tools and runs spell them apart. */
#pragma once

#include "model/profile/ember-profile-builder-private.h"

typedef struct {
  const EmberProfile *profile;
  const guint8 *is_used; /* per function: whether it takes part */
  EmberFunctionId *map;  /* per function, filled with its id in the builder */
} EmberMatchSide;

/* Adds one function to the builder for each set that matches. The second side names them. */
void ember_functions_match(EmberProfileBuilder *builder, const EmberMatchSide sides[2]);

/* Adds the functions of one more merged file, and gives their ids in the builder. Unlike a
 * comparison, a merge keeps apart whatever one of its files does. */
EmberFunctionId *ember_functions_join(EmberProfileBuilder *builder, const EmberProfile *part);

/* A thread's name without the ids that change from run to run. */
char *ember_thread_dup_stable_name(const char *name);
