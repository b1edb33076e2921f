/* Character references in XML and HTML. */
#pragma once

#include "model/base/ember-text.h"

/* Replaces numeric references and the predefined names in place, and returns the new length, which
 * is never greater. Any other entity stays as it is written: none is ever looked up. */
gsize ember_entities_decode(char *text, gsize length);

void ember_entities_append(GString *out, EmberText text);
