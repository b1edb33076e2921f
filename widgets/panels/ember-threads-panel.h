/* The side panel that shows each thread's share and chooses which threads the views show. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_THREADS_PANEL (ember_threads_panel_get_type())
G_DECLARE_FINAL_TYPE(EmberThreadsPanel, ember_threads_panel, EMBER, THREADS_PANEL, AdwBin)

GtkWidget *ember_threads_panel_new(EmberAnalysis *analysis);
