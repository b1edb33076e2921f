/* The findings, each with its button, or a comparison's verdict. Hides itself without either. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_FINDING_LIST (ember_finding_list_get_type())
G_DECLARE_FINAL_TYPE(EmberFindingList, ember_finding_list, EMBER, FINDING_LIST, AdwBin)

GtkWidget *ember_finding_list_new(EmberAnalysis *analysis);
/* What it needs so as not to scroll; 0 while it is hidden. */
int ember_finding_list_get_height(EmberFindingList *self, int width);
