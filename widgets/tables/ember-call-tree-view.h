/* The call tree as an expandable, sortable table. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_CALL_TREE_VIEW (ember_call_tree_view_get_type())
G_DECLARE_FINAL_TYPE(EmberCallTreeView, ember_call_tree_view, EMBER, CALL_TREE_VIEW, AdwBin)

GtkWidget *ember_call_tree_view_new(EmberAnalysis *analysis);
