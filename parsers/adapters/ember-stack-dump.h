/* What the readers of printed stacks share. */
#pragma once

#include "parsers/ember-format.h"

/* Adds to an array of EmberFrameId, within the limit on depth. */
void ember_dump_push(EmberInput *input, GArray *frames, EmberFrameId frame);
/* The stack of `frames`, which run from leaf to root, under `parent`. Empties the array. */
EmberStackId ember_dump_take_stack(EmberProfileBuilder *builder, EmberStackId parent,
                                   GArray *frames);

/* In columns, with a tab as eight. */
gsize ember_dump_indent(EmberText line);
/* Takes `prefix` off the text if it is there. */
gboolean ember_dump_skip(EmberText *text, const char *prefix);
/* Takes the leading bytes that are among `set` off the text, and gives them. */
EmberText ember_dump_span(EmberText *text, const char *set);
#define EMBER_DIGITS "0123456789"
#define EMBER_HEX_DIGITS "0123456789abcdefABCDEF"
/* Takes a number, decimal or after "0x", off the text. FALSE if it has none or it is too large. */
gboolean ember_dump_number(EmberText *text, gint64 *number);
/* The number after the first `key`, or EMBER_UNKNOWN. */
gint64 ember_dump_number_after(EmberText text, const char *key);
/* Splits at the last `separator`. FALSE, with nothing set, if there is none. */
gboolean ember_dump_split_last(EmberText text, const char *separator, EmberText *before,
                               EmberText *after);
/* Splits "file:12". Without a number, all of it is the file and the line is 0. */
EmberText ember_dump_split_line(EmberText place, guint32 *line);
/* "read+0x1f" and "read+31" without the offset. */
EmberText ember_dump_strip_offset(EmberText symbol);
