/* Recognising a JSON format from the start of a document, however it is laid out or ordered. */
#pragma once

#include "model/base/ember-text.h"

/* Whether the document has the member at `path`: keys from the root, joined by "/", with arrays
 * passed through unnamed. "nodes/callFrame" is found in {"nodes": [{"callFrame": 1}]}. */
gboolean ember_json_sniff(EmberText head, const char *path);
/* The same for any of the NULL-terminated `paths`. */
gboolean ember_json_sniff_any(EmberText head, const char *const *paths);
