/* GHC's time and allocation profile as JSON, and what it shares with the text report. */
#pragma once

#include "parsers/ember-format.h"

gboolean ember_ghc_json_parse(EmberInput *input, EmberProfileBuilder *builder, GError **error);

/* `source` is a span such as `Main.hs:12:1-30` or `Main.hs:(12,1)-(14,9)`, or a remark in angle
 * brackets. */
EmberFrameId ember_ghc_cost_centre(EmberProfileBuilder *builder, EmberText label, EmberText module,
                                   EmberText source);

/* Keeps only the program's name, as exports carry the title and arguments may be secret. */
void ember_ghc_set_title(EmberProfileBuilder *builder, EmberText command);
