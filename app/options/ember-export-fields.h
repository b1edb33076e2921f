/* The fields of EmberExportOptions that are no part of the view. */
#pragma once

#include "app/export/ember-export-options.h"

enum {
  EMBER_EXPORT_FIELDS_OUTPUT = 1 << 0,
  EMBER_EXPORT_FIELDS_PICTURE = 1 << 1,
  EMBER_EXPORT_FIELDS_CLASSIC = 1 << 2, /* the rest of flamegraph.pl's */
};

extern const EmberField ember_export_fields[];

/* Gives `options` the background that flamegraph.pl pairs with their palette, if it has one. */
void ember_export_options_set_classic_background(EmberExportOptions *options);
