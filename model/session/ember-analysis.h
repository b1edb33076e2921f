/* What one tab is looking at: a profile, a query, and the zoom, selection and search within the
 * result, with their history. Every view binds to it and none talks to another. Main thread only.
 *
 * Trees and searches are computed on a worker; the old ones stay until the new ones are ready.
 * Getters return borrowed values that hold until the next signal about them:
 *
 *   tree-changed       tree, view tree and function table are new, and with them zoom, selection
 * and search; no other signal announces those. Old branches are gone. query-changed      the wanted
 * query is new; its tree may still be on the way zoom-changed       zoom or viewport
 *   selection-changed  selected branch or function
 *   highlight-changed  the function that a list points at
 *   search-changed     search result or search error
 *   notes-changed      the notes on frames
 *   revealed           the selection should be scrolled into view
 *   failed (GError)    a query was refused, and the last good one is back
 *
 * Properties: "busy", "raw-names" (writable) and "can-go-back", "can-go-forward", "can-undo",
 * "can-redo". */
#pragma once

#include "model/session/ember-note-map.h"
#include "model/session/ember-view-state.h"
#include "model/tree/ember-function-table.h"
#include "model/tree/ember-hotspots.h"
#include "model/tree/ember-search.h"
#include "model/tree/ember-view-tree.h"

#define EMBER_TYPE_ANALYSIS (ember_analysis_get_type())
G_DECLARE_FINAL_TYPE(EmberAnalysis, ember_analysis, EMBER, ANALYSIS, GObject)

/* Has no tree, and its getters return NULL, until a profile is set and "tree-changed" comes. */
EmberAnalysis *ember_analysis_new(void);

/* Keeps query, zoom, selection and search as far as they apply to the new profile. */
void ember_analysis_set_profile(EmberAnalysis *self, EmberProfile *profile);
/* Compares the profile with `baseline`, or stops if it is NULL. */
void ember_analysis_set_baseline(EmberAnalysis *self, EmberProfile *baseline);
/* As they were set. In a comparison the tree's own profile is a third one, joined from them. */
EmberProfile *ember_analysis_get_profile(EmberAnalysis *self);
EmberProfile *ember_analysis_get_baseline(EmberAnalysis *self);

EmberCallTree *ember_analysis_get_tree(EmberAnalysis *self);
EmberViewTree *ember_analysis_get_view_tree(EmberAnalysis *self);
EmberFunctionTable *ember_analysis_get_functions(EmberAnalysis *self);
/* Only so many of them have their `mostly` and `node`. */
#define EMBER_ANALYSIS_N_EXPLAINED 30
EmberHotspots *ember_analysis_get_hotspots(EmberAnalysis *self);
gboolean ember_analysis_is_busy(EmberAnalysis *self);

/* The name to show for a function of the tree's profile, raw if "raw-names" is set. */
const char *ember_analysis_get_name(EmberAnalysis *self, EmberFunctionId function);
gboolean ember_analysis_get_raw_names(EmberAnalysis *self);

/* Takes the query, zoom, viewport, selection and search of `state`, as one step in the history,
 * and adds its notes. */
void ember_analysis_set_state(EmberAnalysis *self, const EmberViewState *state);
/* The first tree then ends its stacks as the query says, even where they would end in the class. */
void ember_analysis_keep_leaf(EmberAnalysis *self);
/* Sets those and `raw_names` in a new `state`, as they are shown. There must be a tree. */
void ember_analysis_get_state(EmberAnalysis *self, EmberViewState *state);

/* Query. To change it, copy it, edit the copy and set that. */

const EmberQuery *ember_analysis_get_query(EmberAnalysis *self);
void ember_analysis_set_query(EmberAnalysis *self, const EmberQuery *query);
/* The same with no step in the history, for a drag; end the drag with set_query(). */
void ember_analysis_preview_query(EmberAnalysis *self, const EmberQuery *query);
/* Whether such a drag is under way. Its end is told by "query-changed" or "notify::can-undo". */
gboolean ember_analysis_is_previewing(EmberAnalysis *self);

/* Zoom */

/* The root when not zoomed to a frame. */
EmberBranch *ember_analysis_get_zoom(EmberAnalysis *self);
EmberViewport ember_analysis_get_viewport(EmberAnalysis *self);
gboolean ember_analysis_is_zoomed(EmberAnalysis *self);
/* Fits the viewport to `branch`; NULL resets. A step in the history. */
void ember_analysis_zoom_to(EmberAnalysis *self, EmberBranch *branch);
/* Free zoom and pan; a run of these is one step in the history. The zoom falls back to its nearest
 * ancestor that covers the viewport. */
void ember_analysis_set_viewport(EmberAnalysis *self, EmberViewport viewport);

/* Selection */

/* NULL if nothing is selected. */
EmberBranch *ember_analysis_get_selection(EmberAnalysis *self);
/* The selected branch's function, or EMBER_NONE. */
EmberFunctionId ember_analysis_get_selected_function(EmberAnalysis *self);
void ember_analysis_select(EmberAnalysis *self, EmberBranch *branch);
/* Selects the function's heaviest frame, unless one of its frames is selected already. */
void ember_analysis_select_function(EmberAnalysis *self, EmberFunctionId function);
/* Selects `branch` and brings it into view, zooming if it is outside or too narrow to read. */
void ember_analysis_reveal(EmberAnalysis *self, EmberBranch *branch);

/* The function that the pointer is on in a list, for other views to light; or EMBER_NONE, as it is
 * after each new tree. */
EmberFunctionId ember_analysis_get_highlight(EmberAnalysis *self);
void ember_analysis_set_highlight(EmberAnalysis *self, EmberFunctionId function);

/* Search */

/* Empty text ends the search. */
void ember_analysis_set_search(EmberAnalysis *self, const char *text, EmberSearchFlags flags);
/* NULL without a search, or when it failed. */
EmberSearch *ember_analysis_get_search(EmberAnalysis *self);
const GError *ember_analysis_get_search_error(EmberAnalysis *self);
/* Reveals the next (+1) or previous (-1) frame, heaviest first and wrapping round, among those of
 * `function`, or among all hits if it is EMBER_NONE. */
void ember_analysis_step(EmberAnalysis *self, EmberFunctionId function, int direction);
/* Where stepping has got to, from 1; FALSE if the selection did not come from a step. */
gboolean ember_analysis_get_step(EmberAnalysis *self, guint *position, guint *count);

/* Notes, of EmberNote. To change them, copy them, edit the copy and set that. */

const GPtrArray *ember_analysis_get_notes(EmberAnalysis *self);
void ember_analysis_set_notes(EmberAnalysis *self, const GPtrArray *notes);
/* As ember_notes_merge(). */
void ember_analysis_add_notes(EmberAnalysis *self, const GPtrArray *notes);
/* There must be a tree. */
const EmberNoteMap *ember_analysis_get_note_map(EmberAnalysis *self);
/* As ember_note_map_find(), for a branch (nullable) of the view tree. */
GPtrArray *ember_analysis_find_notes(EmberAnalysis *self, const EmberBranch *branch);

/* History. Back and forward take every step; undo and redo go from query to query. */

void ember_analysis_go_back(EmberAnalysis *self);
void ember_analysis_go_forward(EmberAnalysis *self);
void ember_analysis_undo(EmberAnalysis *self);
void ember_analysis_redo(EmberAnalysis *self);
