/* Fitting a view to another recording than the one on which it was made. */
#pragma once

#include "model/session/ember-view-state.h"

/* What a window shows of `profile` before anything is chosen. */
void ember_view_state_init_for(EmberViewState *self, const EmberProfile *profile);

/* Takes out of the query and the search whatever the profile refuses, or that would leave nothing
 * of it, and adds those options to `lost`. It builds trees, so it is work for another thread. */
void ember_view_state_fit(EmberViewState *self, EmberProfile *profile, GPtrArray *lost,
                          GCancellable *cancellable);
