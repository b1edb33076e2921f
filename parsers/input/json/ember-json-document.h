/* Small JSON documents, read whole by json-glib. */
#pragma once

#include "parsers/input/ember-input.h"

#include <json-glib/json-glib.h>

/* The rest of `input` as a tree. Errors give the position, and nesting past the limit is refused.
 * Formats that grow with run time use EmberJson instead. */
JsonNode *ember_json_read_document(EmberInput *input, GError **error);

/* Members of `object`, which may be NULL. One that is absent or of another type gives NULL or
 * `fallback`, where json-glib's own accessors would log a critical warning. */
JsonObject *ember_json_object_get_object(JsonObject *object, const char *key);
JsonArray *ember_json_object_get_array(JsonObject *object, const char *key);
const char *ember_json_object_get_string(JsonObject *object, const char *key);
gint64 ember_json_object_get_int(JsonObject *object, const char *key, gint64 fallback);
