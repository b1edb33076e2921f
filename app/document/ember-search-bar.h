/* Searching as the user types. It is visible while there is a search. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_SEARCH_BAR (ember_search_bar_get_type())
G_DECLARE_FINAL_TYPE(EmberSearchBar, ember_search_bar, EMBER, SEARCH_BAR, GtkBox)

EmberSearchBar *ember_search_bar_new(EmberAnalysis *analysis);
/* Shows and focuses it. With `name`, searches for exactly that text. */
void ember_search_bar_open(EmberSearchBar *self, const char *name);
/* Shows a search that the analysis has been given, or hides if `text` is NULL. */
void ember_search_bar_show(EmberSearchBar *self, const char *text, EmberSearchFlags flags);
/* Takes up the search of `other`, where the user may be in the middle of a word. */
void ember_search_bar_continue(EmberSearchBar *self, EmberSearchBar *other, gboolean takes_focus);
void ember_search_bar_close(EmberSearchBar *self);
