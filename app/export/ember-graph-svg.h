/* The page of a graph as an SVG that can be zoomed, searched and opened again. */
#pragma once

#include "app/export/ember-page.h"
#include "app/export/ember-svg.h"

void ember_graph_write_svg(const EmberPage *page, const EmberSvg *svg);
