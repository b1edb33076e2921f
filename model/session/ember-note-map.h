/* Which frames of a call tree carry which notes. A note stays on its frame under any grouping.
 * Where a transform or a new recording has changed the frame's callers, it goes to the frames of
 * its function whose callers are the same but for those added or taken out. */
#pragma once

#include "model/session/ember-note.h"
#include "model/tree/ember-view-tree.h"

typedef struct _EmberNoteMap EmberNoteMap;

/* Borrows both. */
EmberNoteMap *ember_note_map_new(const GPtrArray *notes, const EmberCallTree *tree);
void ember_note_map_free(EmberNoteMap *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberNoteMap, ember_note_map_free)

/* The heaviest frame that carries the note at `index`; EMBER_NONE if the query leaves none. */
EmberNodeId ember_note_map_get_node(const EmberNoteMap *self, guint index);
/* The weight of the samples in the frames that carry it; EMBER_UNKNOWN if there are none. */
gint64 ember_note_map_get_total(const EmberNoteMap *self, guint index);
/* The notes on a branch, borrowed, or NULL if it has none. A branch that `merges` frames with
 * different callers, as bottom-up, has all those on its function. */
GPtrArray *ember_note_map_find(const EmberNoteMap *self, const EmberBranch *branch,
                               gboolean merges);

/* The path for a note on `branch`, which is not the root. */
GStrv ember_note_path_of_branch(EmberViewTree *view_tree, const EmberBranch *branch);
