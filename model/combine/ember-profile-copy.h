/* Copying one profile into the builder of another, table by table. Each step returns an array
 * from the old ids to the new. */
#pragma once

#include "model/profile/ember-profile-builder-private.h"

EmberFunctionId ember_copy_function(EmberProfileBuilder *to, const EmberFunction *function);
/* Leaves out the rows that finishing makes anew. */
EmberFunctionId *ember_copy_functions(EmberProfileBuilder *to, const EmberProfile *from);
EmberThreadId *ember_copy_threads(EmberProfileBuilder *to, const EmberProfile *from,
                                  const char *source);
guint ember_copy_metric(EmberProfileBuilder *to, const EmberMetric *metric, const char *name);
/* All of them, joined by name. */
guint *ember_copy_metrics(EmberProfileBuilder *to, const EmberProfile *from);

typedef struct _EmberCopy EmberCopy;

struct _EmberCopy {
  EmberProfileBuilder *to;
  const EmberProfile *from;
  const EmberFunctionId *functions;
  const EmberThreadId *threads; /* NULL has them found anew among the root frames */
  const guint *metrics;         /* EMBER_NONE leaves one out */
  /* Gives a sample its new stack, or leaves it out with EMBER_NONE. If NULL, stacks stay as they
   * are, and so do the calls, spans and exact figures that depend on them. */
  EmberStackId (*place)(EmberCopy *self, EmberSampleId sample);
  gpointer data;
  /* Where `threads` joins several, samples keep their process and file as labels of their own. */
  gboolean joins_threads;
  guint32 first_owner; /* if not 0, they also keep their owner, counted from here */

  EmberFrameId *frames; /* for `place` to read */
};

/* Before any is copied. Where their units differ, only real times are kept. */
void ember_copy_time_unit(EmberProfileBuilder *to, EmberProfile *const *parts, guint n_parts);
/* Copies the samples and all that belongs to them: labels, times, runs, markers and counters. */
void ember_copy_contents(EmberCopy *self);
void ember_copy_exact_figures(EmberProfileBuilder *to, const EmberProfile *from,
                              const EmberFunctionId *functions, const guint *metrics);
/* The samples from here on are one more run; see EmberProfile.run_starts. */
void ember_copy_begin_run(EmberProfileBuilder *to);
/* Notes and warnings, the latter after `source` if that is not NULL. */
void ember_copy_remarks(EmberProfileBuilder *to, const EmberProfile *from, const char *source);

/* A builder without limits, for what is no larger than profiles that were already admitted. */
EmberProfileBuilder *ember_copy_builder_new(void);
/* Says what of a .ember file a copy leaves behind, if anything. `name` is the file's, or NULL. */
void ember_copy_note_unused_view(EmberProfileBuilder *to, const EmberProfile *from,
                                 const char *name);
