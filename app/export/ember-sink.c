/* Buffered writing with sticky failure. */
#include "app/export/ember-sink.h"

#include "app/export/ember-target.h"
#include "model/base/ember-scan.h"

#include <math.h>

#define BUFFER_SIZE (64 * 1024)
#define MOST_DIGITS 19 /* of a gint64 */

struct _EmberSink {
  EmberSinkRoom room;
  GOutputStream *stream;
  EmberTarget *target; /* NULL for a given stream */
  GCancellable *cancellable;
  GError *error;
  gboolean keeps_xml_ascii;
  char buffer[BUFFER_SIZE];
};

EmberSink *
ember_sink_new(GOutputStream *stream, GCancellable *cancellable)
{
  EmberSink *self = g_new0(EmberSink, 1);
  self->stream = g_object_ref(stream);
  g_set_object(&self->cancellable, cancellable);
  self->room = (EmberSinkRoom){self->buffer, self->buffer + BUFFER_SIZE};
  return self;
}

EmberSink *
ember_sink_new_for_file(GFile *file, GCancellable *cancellable, GError **error)
{
  EmberTarget *target = ember_target_open(file, cancellable, error);
  if (!target)
    return NULL;
  EmberSink *self = ember_sink_new(ember_target_get_stream(target), cancellable);
  self->target = target;
  return self;
}

void
ember_sink_free(EmberSink *self)
{
  g_object_unref(self->stream);
  g_clear_pointer(&self->target, ember_target_free);
  g_clear_object(&self->cancellable);
  g_clear_error(&self->error);
  g_free(self);
}

gboolean
ember_sink_is_open(EmberSink *self)
{
  return !self->error && !g_cancellable_set_error_if_cancelled(self->cancellable, &self->error);
}

static void
pass_on(EmberSink *self, const void *data, gsize length)
{
  if (ember_sink_is_open(self))
    g_output_stream_write_all(self->stream, data, length, NULL, self->cancellable, &self->error);
}

static void
flush(EmberSink *self)
{
  pass_on(self, self->buffer, self->room.next - self->buffer);
  self->room.next = self->buffer;
}

EmberSink *
ember_sink_fork(EmberSink *self)
{
  g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
  EmberSink *forked = ember_sink_new(memory, self->cancellable);
  forked->keeps_xml_ascii = self->keeps_xml_ascii;
  return forked;
}

void
ember_sink_join(EmberSink *self, EmberSink *forked)
{
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(forked->stream);
  flush(forked);
  if (!self->error)
    self->error = g_steal_pointer(&forked->error);
  ember_sink_write(self, g_memory_output_stream_get_data(memory),
                   g_memory_output_stream_get_data_size(memory));
  ember_sink_free(forked);
}

gboolean
ember_sink_finish(EmberSink *self, GError **error)
{
  flush(self);
  if (!self->error && self->target)
    ember_target_commit(self->target, self->cancellable, &self->error);
  if (!self->error)
    return TRUE;
  if (self->target)
    ember_target_explain(self->target, self->error, error);
  else
    g_propagate_error(error, g_error_copy(self->error));
  return FALSE;
}

void
ember_sink_write_large(EmberSink *self, const void *data, gsize length)
{
  flush(self);
  if (length > BUFFER_SIZE) {
    pass_on(self, data, length);
  } else {
    memcpy(self->buffer, data, length);
    self->room.next += length;
  }
}

void
ember_sink_printf(EmberSink *self, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  ember_sink_put(self, text);
}

static guint
count_digits(guint64 digits)
{
  guint count = 1;
  for (guint64 limit = 10; digits >= limit && count < MOST_DIGITS; limit *= 10)
    count++;
  return count;
}

/* Numbers make up most of a large export, so they go straight into the buffer, from the end. */
void
ember_sink_put_number(EmberSink *self, gint64 value, guint decimals)
{
  guint64 digits = value < 0 ? -(guint64)value : (guint64)value;
  g_return_if_fail(decimals <= EMBER_MAX_DECIMALS);
  if (self->room.end - self->room.next < MOST_DIGITS + 2)
    flush(self);
  for (; decimals > 0 && digits % 10 == 0; decimals--)
    digits /= 10;
  if (value < 0)
    *self->room.next++ = '-';

  char *start = self->room.next;
  char *at = start + MAX(count_digits(digits), decimals + 1) + (decimals > 0);
  self->room.next = at;
  for (guint place = 0; place < decimals; place++, digits /= 10)
    *--at = (char)('0' + digits % 10);
  if (decimals > 0)
    *--at = '.';
  for (; at > start; digits /= 10)
    *--at = (char)('0' + digits % 10);
}

void
ember_sink_put_double(EmberSink *self, double value, guint places)
{
  for (guint i = 0; i < places; i++)
    value *= 10;
  ember_sink_put_number(self, llround(CLAMP(value, -1e18, 1e18)), places);
}

void
ember_sink_keep_xml_ascii(EmberSink *self)
{
  self->keeps_xml_ascii = TRUE;
}

static void
put_as_ascii(EmberSink *self, const char *text, gsize length)
{
  for (const char *letter = text; letter < text + length; letter = g_utf8_next_char(letter)) {
    if ((guchar)*letter < 0x80)
      ember_sink_write(self, letter, 1);
    else
      ember_sink_printf(self, "&#x%X;", g_utf8_get_char(letter));
  }
}

void
ember_sink_put_xml(EmberSink *self, const char *text)
{
  static const char special[] = "&<>\"";
  static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  g_autofree char *clean = NULL;
  if (!ember_text_is_clean(ember_text(text)))
    text = clean = ember_text_sanitize(ember_text(text));

  while (*text) {
    gsize plain = strcspn(text, special);
    if (self->keeps_xml_ascii)
      put_as_ascii(self, text, plain);
    else
      ember_sink_write(self, text, plain);
    text += plain;
    if (*text)
      ember_sink_put(self, entities[strchr(special, *text++) - special]);
  }
}

void
ember_sink_put_json(EmberSink *self, const char *text)
{
  ember_sink_put(self, "\"");
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      ember_sink_put(self, "\\");
    if ((guchar)*text < ' ')
      ember_sink_printf(self, "\\u%04x", (guint)*text);
    else
      ember_sink_write(self, text, 1);
  }
  ember_sink_put(self, "\"");
}
