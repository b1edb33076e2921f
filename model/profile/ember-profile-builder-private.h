/* The builder's state, and what only the model may ask of it. */
#pragma once

#include "model/base/ember-intern.h"
#include "model/base/ember-trie.h"
#include "model/profile/ember-profile-builder.h"

/* The modules that tell rows apart from functions of the same name. */
#define EMBER_THREAD_ROW "(thread)"
#define EMBER_MODULE_ROW "(module)"
#define EMBER_PACKAGE_ROW "(package)"
#define EMBER_LABEL_ROW "(label)"

/* What an entry costs in a half-empty intern table, with its key. */
#define EMBER_ENTRY_BYTES 96
/* As a string's value: its first function is hashed like the rest. EMBER_NONE if it has none. */
#define EMBER_ONLY_HASHED (EMBER_NONE - 1)

typedef struct {
  guint64 magnitude; /* at least the sum of its values' magnitudes */
  gboolean has_stated_total;
  gboolean is_rounded; /* it has lost decimals, and gains none again */
  gboolean has_weight;
  gboolean lacks_times;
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
  /* Most symbols have one function and most functions one frame, so only the others are hashed. A
   * string's value is the first function with that symbol; see EMBER_ONLY_HASHED. */
  EmberIntern strings;
  EmberIntern metrics;
  EmberIntern functions;
  EmberIntern frames;
  EmberIntern files;
  EmberIntern threads;
  EmberIntern mappings;
  EmberIntern addresses;
  EmberIntern labels;
  EmberIntern counters;
  EmberFrameId *first_frames; /* per function, or EMBER_NONE */
  EmberTrie stacks;           /* owns the profile's stack columns until it is finished */
  EmberTrie label_sets;       /* and this those of its label sets */

  guint32 function_capacity;
  guint32 frame_capacity;
  guint32 file_capacity;
  guint32 thread_capacity;
  guint32 sample_capacity;
  guint32 span_capacity;
  guint32 mapping_capacity;
  guint32 address_capacity;
  guint32 label_capacity;
  guint32 marker_capacity;
  guint32 counter_capacity;

  GArray *metric_states;  /* of EmberMetricState */
  GArray *dense_metrics;  /* of guint: those that have `values` */
  GArray *rare_durations; /* in place of the profile's column while few samples last; or NULL */
  GArray *exact_figures;  /* of EmberExactFigure */
  guint64 n_unlisted_warnings;
  gboolean expects_rare_durations;
  gboolean grouping_is_fixed; /* the rows that head threads are already in the stacks */
  gboolean is_copy;           /* its times count from the start of a run already */
};

/* The profile's own sanitized copy; equal texts give the same pointer. */
const char *ember_profile_builder_intern(EmberProfileBuilder *self, EmberText text);

/* Makes room for element `length` in an array that doubles. FALSE once the builder has failed. */
gboolean ember_profile_builder_reserve(EmberProfileBuilder *self, gpointer *array, gsize item_size,
                                       guint32 length, guint32 *capacity);

/* Finds `key` in `table`, or else adds it and appends `item` to the array. 0 once failed. */
guint32 ember_profile_builder_enter(EmberProfileBuilder *self, EmberIntern *table, EmberText key,
                                    gpointer *array, gconstpointer item, gsize item_size,
                                    guint32 *length, guint32 *capacity);
/* FALSE, and the builder fails, if it is out of range. */
gboolean ember_profile_builder_admit_interval(EmberProfileBuilder *self, gint64 start,
                                              gint64 duration);
void ember_profile_builder_set_owner(EmberProfileBuilder *self, EmberSampleId sample,
                                     guint32 owner);
/* Like ember_profile_builder_intern(), without the secrets that a URL in it may hold. */
const char *ember_profile_builder_intern_redacted(EmberProfileBuilder *self, EmberText text);

/* `unit` is NULL for text. */
EmberLabelId ember_profile_builder_label_in(EmberProfileBuilder *self, EmberText key,
                                            EmberText value, const char *unit);
/* `set` with one more label, which it must not have yet. `label` may be 0. */
EmberLabelSetId ember_profile_builder_extend_labels(EmberProfileBuilder *self, EmberLabelSetId set,
                                                    EmberLabelId label);
/* These come before and after the marking of ambiguous names. */
void ember_profile_builder_add_head_rows(EmberProfileBuilder *self);
void ember_profile_builder_add_other_label_rows(EmberProfileBuilder *self);
/* Makes the times of markers and counters count from `origin`, and sorts them. */
void ember_profile_builder_finish_markers(EmberProfileBuilder *self, gint64 origin);

/* Gives the profile its column of durations, if they have been listed apart. */
void ember_profile_builder_restore_durations(EmberProfileBuilder *self);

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
