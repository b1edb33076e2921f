/* What state each thread was in, from the `state` labels of the samples of every metric. */
#pragma once

#include "model/time/ember-stretches.h"
#include "model/tree/ember-call-tree.h"

typedef enum {
  EMBER_THREAD_RUNNING,
  EMBER_THREAD_RUNNABLE,
  EMBER_THREAD_BLOCKED,
  EMBER_THREAD_IN_IO,
  EMBER_THREAD_PARKED,
  EMBER_THREAD_WAITING,
  EMBER_THREAD_SLEEPING,
  EMBER_THREAD_OTHER,
  EMBER_N_THREAD_STATES,
} EmberThreadState;

/* A row, or NULL, for each thread (see ember_sampling_list_lanes()) that the tree keeps. Its
 * stretches never overlap: a timed wait is exact, and cuts the samples round it, which last for
 * their metric's interval. Sets a bit in `seen` for each state. All rows are NULL if no thread did
 * anything but run. */
EmberStretches **ember_states_list(const EmberCallTree *tree, guint *seen,
                                   GCancellable *cancellable);
