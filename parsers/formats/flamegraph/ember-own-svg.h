/* The SVG that Emberscope exports. */
#pragma once

#include "parsers/syntax/ember-markup.h"

/* Whether `markup` is at the root of such a file. */
gboolean ember_own_svg_starts(const EmberMarkup *markup);
/* Reads on from there. */
gboolean ember_own_svg_parse(EmberMarkup *markup, EmberProfileBuilder *builder, GError **error);

/* The value of `ember:kind`. */
guint ember_own_svg_number_kind(EmberKind kind);
