/* Holds samples until the end of a file that names its functions and threads last. Each distinct
 * stack is kept once, as the file encodes it, so the file itself can be streamed. */
#pragma once

#include "parsers/ember-format.h"

typedef struct _EmberLateSamples EmberLateSamples;

EmberLateSamples *ember_late_samples_new(EmberInput *input, EmberProfileBuilder *builder);
void ember_late_samples_free(EmberLateSamples *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLateSamples, ember_late_samples_free)

/* A stack on a thread. */
typedef struct {
  gint64 pid;
  gint64 tid;
  EmberText frames;
} EmberLateStack;

/* Equal stacks give the same id. */
guint32 ember_late_samples_stack(EmberLateSamples *self, EmberLateStack stack);

typedef struct {
  guint32 stack;
  guint metric;
  gint64 value;
  gint64 time; /* or EMBER_UNKNOWN */
  gint64 duration;
  EmberLabelSetId labels;
  guint count_metric; /* one more than a metric in which it weighs 1; 0 for none */
} EmberLateSample;

void ember_late_samples_add(EmberLateSamples *self, const EmberLateSample *sample);

/* Names a stack and its thread. Called once for each that has samples. */
typedef EmberStackId (*EmberNameStack)(gpointer reader, EmberLateStack stack,
                                       EmberThreadId *thread);
/* The same for a reader that makes samples of its own. */
EmberStackId ember_late_samples_name(EmberLateSamples *self, guint32 stack,
                                     EmberNameStack name_stack, gpointer reader,
                                     EmberThreadId *thread);
/* Adds the samples to the builder. */
void ember_late_samples_finish(EmberLateSamples *self, EmberNameStack name_stack, gpointer reader);
