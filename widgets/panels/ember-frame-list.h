/* A list of functions or frames with their shares. Activating one goes to it, and pointing at one
 * lights its frames. */
#pragma once

#include "model/session/ember-analysis.h"
#include "model/tree/ember-changes.h"

#include <adwaita.h>

typedef struct {
  EmberFunctionId function;
  EmberBranch *branch; /* the one frame that it stands for; NULL for the function as a whole */
  gint64 weight;
  gboolean is_lower_bound;
  const EmberChange *change;   /* shown in place of the weight; nullable */
  const EmberHotspot *hotspot; /* of the analysis; nullable */
} EmberFrameEntry;

#define EMBER_TYPE_FRAME_LIST (ember_frame_list_get_type())
G_DECLARE_FINAL_TYPE(EmberFrameList, ember_frame_list, EMBER, FRAME_LIST, AdwBin)

/* `label` names it for screen readers, and `empty_text` stands in for no entries. */
GtkWidget *ember_frame_list_new(EmberAnalysis *analysis, const char *label, const char *empty_text);
/* The same with a second line to each row, bars on the scale of the first, and the selected
 * function's row marked. */
GtkWidget *ember_frame_list_new_ranking(EmberAnalysis *analysis, const char *label,
                                        const char *empty_text);
/* Follows the selection, the search and the looks. */
void ember_frame_list_refresh(EmberFrameList *self);
/* `entries` of EmberFrameEntry belong to `view_tree`. NULL entries leave it blank. */
void ember_frame_list_set(EmberFrameList *self, EmberViewTree *view_tree, GArray *entries,
                          gint64 whole);
