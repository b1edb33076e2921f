/* The path from the root to the zoomed frame, as buttons that zoom out along it. Ancestors that do
 * not fit are listed in a popover. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_BREADCRUMBS (ember_breadcrumbs_get_type())
G_DECLARE_FINAL_TYPE(EmberBreadcrumbs, ember_breadcrumbs, EMBER, BREADCRUMBS, GtkWidget)

/* Once, before it is shown. */
void ember_breadcrumbs_set_analysis(EmberBreadcrumbs *self, EmberAnalysis *analysis);
