/* Frames of one function can state different kinds, as when a method is first interpreted and then
 * inlined. What stands for them all takes the kind that weighs most. */
#pragma once

#include "model/profile/ember-profile.h"

/* Whether any function has frames of two kinds. */
gboolean ember_profile_has_mixed_kinds(const EmberProfile *profile);

/* What a sample counts for: its weight in the default metric, and a trace more for what has none.
 */
static inline double
ember_kind_weigh_sample(const EmberProfile *profile, EmberSampleId sample)
{
  return (double)ABS(profile->metrics[profile->default_metric].values[sample]) + 1e-6;
}

typedef struct {
  guint32 subject; /* a function, a node, or whatever is to have a kind */
  guint32 kind;
  double weight;
} EmberKindVote;

/* Per stack, a vote of its total for its frame's kind. The subject is the frame's function. */
GArray *ember_kinds_poll_stacks(const EmberProfile *profile);
/* Sets the kind of each subject that has a vote. Returns the weight behind each winner. */
double *ember_kinds_elect(const GArray *votes, guint8 *kinds, guint32 n_subjects);

/* For the builder: frames' stated kinds replace a function's guessed one that had nothing to go
 * on. */
void ember_profile_correct_kinds(EmberProfile *profile);
