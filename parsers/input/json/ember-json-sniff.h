/* Recognising a JSON format from the start of a document, however it is laid out or ordered. */
#pragma once

#include "model/profile/ember-text.h"

/* Where the document starts in `head`, past blanks and a banner of a few lines; empty if `head`
 * does not look like a JSON object or array. */
EmberText ember_json_sniff_start(EmberText head);

/* Whether the document has the member at `path`: keys from the root, joined by "/", with arrays
 * passed through unnamed. "nodes/callFrame" is found in {"nodes": [{"callFrame": 1}]}. */
gboolean ember_json_sniff(EmberText head, const char *path);
