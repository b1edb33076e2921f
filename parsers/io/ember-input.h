/* A file's content as a parser sees it: decompressed and, for text formats, in UTF-8, with no byte
 * order marks or no-break spaces and with "\n" for any line end. Stray bytes pass through with a
 * warning, and the builder gives them stand-ins.
 *
 * Failure is sticky. After a read error, a limit, cancellation or a failure of the builder, the
 * content seems to end, and the loader reports the cause. Text that is handed out holds until the
 * next call that reads. */
#pragma once

#include "model/base/ember-limits.h"
#include "model/base/ember-text.h"
#include "parsers/io/ember-load-options.h"

#include <gio/gio.h>

typedef struct _EmberInput EmberInput;

/* Lines */

/* The next line, without its end, trailing blanks or a terminal's colour escapes. */
gboolean ember_input_next_line(EmberInput *self, EmberText *line);
/* Makes the next call give the last line again. */
void ember_input_unread_line(EmberInput *self);
/* The number of the last line given, from 1. */
guint64 ember_input_get_line_number(EmberInput *self);

/* Takes the first line off `text`, with the same trimming of its end: for sniffing. */
gboolean ember_text_next_line(EmberText *text, EmberText *line);

/* Bytes */

/* All that is buffered from the current position: at least `at_least` bytes unless the content
 * ends first. EMBER_INPUT_PADDING zero bytes follow it, so scanners may read ahead. */
EmberText ember_input_peek(EmberInput *self, gsize at_least);
#define EMBER_INPUT_PADDING 64
/* Moves past `count` of the bytes that were peeked. */
void ember_input_skip(EmberInput *self, gsize count);
/* The rest of the content, padded likewise and counted against the memory limit. It holds for as
 * long as the input. For formats that stay small or need random access. */
EmberText ember_input_read_all(EmberInput *self);
/* Bytes of content consumed so far. */
guint64 ember_input_get_offset(EmberInput *self);

/* State */

/* FALSE, with the cause, once failed or cancelled. Call it in long loops that do not read. */
gboolean ember_input_check(EmberInput *self, GError **error);
/* Fails the input for exceeding `limit`. */
void ember_input_refuse(EmberInput *self, EmberLimit limit);
/* At the end: whether the content is known to stop early, as a truncated download does. */
gboolean ember_input_is_cut_short(EmberInput *self);
const EmberLoadOptions *ember_input_get_options(EmberInput *self);
GCancellable *ember_input_get_cancellable(EmberInput *self);
const EmberLimits *ember_input_get_limits(EmberInput *self);
