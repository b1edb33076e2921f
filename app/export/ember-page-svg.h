/* A page as one SVG that needs no other file. */
#pragma once

#include "app/export/ember-page.h"
#include "app/export/ember-sink.h"

void ember_page_write_svg(const EmberPage *self, EmberSink *sink);
