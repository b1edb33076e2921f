/* The hottest lines of the selected function, with their text if its file can be found. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_SOURCE_LIST (ember_source_list_get_type())
G_DECLARE_FINAL_TYPE(EmberSourceList, ember_source_list, EMBER, SOURCE_LIST, AdwBin)

GtkWidget *ember_source_list_new(EmberAnalysis *analysis);
/* Where to look for source files first. */
void ember_source_list_set_folder(EmberSourceList *self, const char *folder);
