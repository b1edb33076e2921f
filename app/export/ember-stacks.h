/* The samples that a query and a zoom leave, for formats that list samples rather than a tree.
 *
 * While no transform, inversion or row of a label applies, stacks are the profile's own, with their
 * lines and without the row that heads them. Otherwise they are the tree's, and a frame is just a
 * function.
 */
#pragma once

#include "app/export/ember-export-options.h"

typedef struct {
  const EmberCallTree *tree;
  gboolean is_original;
  guint32 n_frames;
  guint8 *marks;  /* of the zoom, or NULL */
  GArray *frames; /* of guint32: the last result of ember_stacks_read() */
} EmberStacks;

gboolean ember_stacks_init(EmberStacks *self, EmberCallTree *tree,
                           const EmberExportOptions *options, GError **error);
void ember_stacks_clear(EmberStacks *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberStacks, ember_stacks_clear)

/* EMBER_NONE if the sample is filtered out. The time range is left to its weight. */
guint32 ember_stacks_find(const EmberStacks *self, EmberSampleId sample);

typedef struct {
  EmberThreadId thread; /* EMBER_NONE where ember_stacks_get_thread() gives none */
  guint32 stack;
  EmberSampleId sample;
} EmberStacksEntry;

/* The samples that are kept, as EmberStacksEntry: by thread, and within it by stack or in the
 * order they were taken. */
GArray *ember_stacks_sort(const EmberStacks *self, gboolean by_time);
/* Whether the entry at `index` exists and has the thread and stack of the one before. */
gboolean ember_stacks_repeats(const GArray *entries, guint index);

/* The stack's frames, innermost first, until the next call. */
const guint32 *ember_stacks_read(EmberStacks *self, guint32 stack, guint *depth);
EmberFrame ember_stacks_get_frame(const EmberStacks *self, guint32 frame);

/* The sample's thread, or NULL where that was only derived from its root frame. */
const EmberThread *ember_stacks_get_thread(const EmberStacks *self, EmberSampleId sample);
/* The word for how a reader should head the stacks to get the same tree. */
const char *ember_stacks_get_grouping(const EmberStacks *self);
