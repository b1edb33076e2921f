/* The time-order chart and the heat map as the content of a page. */
#pragma once

#include "app/export/ember-page.h"

extern const EmberContentKind ember_timeline_content;
extern const EmberContentKind ember_heatmap_content;
