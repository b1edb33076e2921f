/* The Source view: the file of the selected function, and its machine code.
 *
 * Property: "remembered-folders" (strv), newest first, to which the view adds those that the user
 * chooses. */
#pragma once

#include "model/session/ember-analysis.h"
#include "parsers/io/ember-load-options.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_SOURCE_VIEW (ember_source_view_get_type())
G_DECLARE_FINAL_TYPE(EmberSourceView, ember_source_view, EMBER, SOURCE_VIEW, GtkBox)

GtkWidget *ember_source_view_new(EmberAnalysis *analysis);
/* Takes the folders of `options`, whose text is interned. `profile` (nullable) is where the profile
 * lies. */
void ember_source_view_set_origin(EmberSourceView *self, const EmberLoadOptions *options,
                                  GFile *profile);
/* As if the user had chosen it. */
void ember_source_view_add_folder(EmberSourceView *self, const char *folder);
