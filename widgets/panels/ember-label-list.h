/* The values of one label key, with their shares. Choosing some filters every view. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_LABEL_LIST (ember_label_list_get_type())
G_DECLARE_FINAL_TYPE(EmberLabelList, ember_label_list, EMBER, LABEL_LIST, AdwBin)

GtkWidget *ember_label_list_new(EmberAnalysis *analysis);
/* Lists the values of `key` that contain `filter`. */
void ember_label_list_set(EmberLabelList *self, const char *key, const char *filter);
/* Chooses all of those. */
void ember_label_list_choose_listed(EmberLabelList *self);
