/* The view in a .ember file: those words of a view state that are safe to take from a stranger.
 * None names a file, and none sets what suits the reader's eyes. */
#pragma once

#include "model/profile/ember-saved.h"
#include "model/session/ember-view-state.h"

GStrv ember_saved_view_from_state(const EmberViewState *state);
/* The field that a word sets, or NULL if a saved view has no such field. */
const EmberField *ember_saved_view_find_field(const char *word);

/* Fails with EMBER_ERROR_LIMIT if the view has more words or filters than a file may hold. */
gboolean ember_saved_view_check_size(const char *const *view, GError **error);
/* The words of a stranger's view that can be used. The profile gets a warning of the others. */
GStrv ember_saved_view_admit(const char *const *view, EmberProfile *profile,
                             GCancellable *cancellable);
