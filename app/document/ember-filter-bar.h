/* A chip for each filter, transform and baseline, and how much they leave out. */
#pragma once

#include "app/document/ember-document.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_FILTER_BAR (ember_filter_bar_get_type())
G_DECLARE_FINAL_TYPE(EmberFilterBar, ember_filter_bar, EMBER, FILTER_BAR, GtkBox)

GtkWidget *ember_filter_bar_new(EmberDocument *document);
