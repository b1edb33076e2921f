/* The builder's state, and what only the model may ask of it. */
#pragma once

#include "model/base/ember-intern.h"
#include "model/base/ember-trie.h"
#include "model/profile/ember-profile-builder.h"

/* The modules that tell rows apart from functions of the same name. */
#define EMBER_THREAD_ROW "(thread)"
#define EMBER_MODULE_ROW "(module)"
#define EMBER_PACKAGE_ROW "(package)"

typedef struct {
  guint64 magnitude; /* at least the sum of its values' magnitudes */
  gboolean has_stated_total;
  gboolean is_rounded; /* it has lost decimals, and gains none again */
} EmberMetricState;

typedef struct {
  EmberFunctionId function;
  guint metric; /* EMBER_NONE for a count of calls, which is in `total` */
  gint64 self;
  gint64 total;
} EmberExactFigure;

struct _EmberProfileBuilder {
  EmberProfile *profile;
  EmberLimits limits;
  GError *error;
  const char *misspelt;
  guint64 charged;
  guint64 credited; /* atomic: the thread that reads the file adds to it */

  GStringChunk *keys;
  EmberIntern strings;
  EmberIntern metrics;
  EmberIntern functions;
  EmberIntern frames;
  EmberIntern named_frames;
  EmberIntern threads;
  EmberTrie stacks; /* owns the profile's stack columns until it is finished */

  guint32 function_capacity;
  guint32 frame_capacity;
  guint32 thread_capacity;
  guint32 sample_capacity;
  guint32 span_capacity;

  GArray *metric_states; /* of EmberMetricState */
  GArray *exact_figures; /* of EmberExactFigure */
  guint64 n_unlisted_warnings;
  gboolean grouping_is_fixed; /* the rows that head threads are already in the stacks */
};

/* The profile's own sanitized copy; equal texts give the same pointer. */
const char *ember_profile_builder_intern(EmberProfileBuilder *self, EmberText text);

/* Makes room for element `length` in an array that doubles. FALSE once the builder has failed. */
gboolean ember_profile_builder_reserve(EmberProfileBuilder *self, gpointer *array, gsize item_size,
                                       guint32 length, guint32 *capacity);

void ember_profile_builder_fail_overflow(EmberProfileBuilder *self);
/* Gives two metrics the same decimals: the most that both can hold. */
void ember_profile_builder_match_decimals(EmberProfileBuilder *self, guint a, guint b);

/* A function that heads a group. `type` is one of the modules above. */
EmberFunctionId ember_profile_builder_row(EmberProfileBuilder *self, const char *name,
                                          const char *type, EmberKind kind);

/* A thread of the file called `source`. Until the profile is finished, its label is `name`. */
EmberThreadId ember_profile_builder_thread_from(EmberProfileBuilder *self, const char *source,
                                                EmberText name, gint64 pid, gint64 tid);

/* Gives every sample a thread, and every thread its names and rows. */
void ember_profile_builder_finish_threads(EmberProfileBuilder *self);
