/* Writing a report as one JSON object, a record to a line, in constant memory. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/tree/ember-search.h"

#include <json-glib/json-glib.h>

typedef struct _EmberJsonOutput EmberJsonOutput;

/* Opens the object, with the profile's format and structure and the tree's metric and unit. */
EmberJsonOutput *ember_json_output_begin(EmberSink *sink, const EmberCallTree *tree);
/* Adds what `search` (nullable) matched, the notes and the warnings, and frees the report. */
void ember_json_output_end(EmberJsonOutput *self, const EmberSearch *search);

/* Adds a member, and takes `value`. */
void ember_json_output_add(EmberJsonOutput *self, const char *name, JsonNode *value);
/* Adds a member that is a list, which goes on until the next member. */
void ember_json_output_begin_list(EmberJsonOutput *self, const char *name);
/* Adds to that list, and takes `record`. */
void ember_json_output_append(EmberJsonOutput *self, JsonObject *record);

/* A number in the metric's unit, or null for EMBER_UNKNOWN. A NULL `metric` is a plain count. */
JsonNode *ember_json_weight(const EmberMetric *metric, gint64 value);
/* A record with the function's name, symbol, module, file and line. */
JsonObject *ember_json_function(const EmberFunction *function);
