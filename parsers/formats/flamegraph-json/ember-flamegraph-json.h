/* The JSON that web pages draw flame graphs from. Each reader takes the whole document. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/syntax/ember-json.h"

gboolean ember_d3_tree_read(EmberJson *json, EmberProfileBuilder *builder, GError **error);
gboolean ember_flamebearer_read(EmberJson *json, EmberProfileBuilder *builder, GError **error);
