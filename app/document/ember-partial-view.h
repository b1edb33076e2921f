/* The graph of what has been read so far, marked as partial, with zoom and search and no more. */
#pragma once

#include "app/document/ember-search-bar.h"

#define EMBER_TYPE_PARTIAL_VIEW (ember_partial_view_get_type())
G_DECLARE_FINAL_TYPE(EmberPartialView, ember_partial_view, EMBER, PARTIAL_VIEW, GtkBox)

/* `analysis` must have a tree. `lacks_filters` says that some wait for the whole profile. */
EmberPartialView *ember_partial_view_new(EmberAnalysis *analysis, gboolean lacks_filters);
/* `fraction` is negative if it is unknown. */
void ember_partial_view_set_progress(EmberPartialView *self, double fraction, const char *detail);

/* Whether the user has zoomed or is searching. */
gboolean ember_partial_view_is_in_use(EmberPartialView *self);
/* Each passes on what the user has done here, if anything. `whole` must have a tree. */
gboolean ember_partial_view_pass_zoom(EmberPartialView *self, EmberAnalysis *whole);
void ember_partial_view_pass_search(EmberPartialView *self, EmberSearchBar *bar);
