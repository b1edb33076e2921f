/* What all filters have in common. */
#include "parsers/io/ember-byte-filter.h"

#include <stdatomic.h>

/* Profiles shrink a hundredfold at times. What outgrows this and the memory limit is a bomb. */
#define MOST_EXPANSION 512

gpointer
ember_byte_filter_new(gsize size, EmberByteRead read, void (*clear)(EmberByteFilter *),
                      EmberByteFilter *before)
{
  EmberByteFilter *self = g_malloc0(size);

  *self = (EmberByteFilter){read, clear, before, before ? before->context : NULL};
  return self;
}

void
ember_byte_filter_free(EmberByteFilter *self)
{
  while (self) {
    EmberByteFilter *before = self->before;

    if (self->clear)
      self->clear(self);
    g_free(self);
    self = before;
  }
}

void
ember_byte_filter_warn(EmberByteFilter *self, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_async_queue_push(self->context->warnings, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

gboolean
ember_byte_filter_expand(EmberByteFilter *self, gsize count, GError **error)
{
  EmberByteFilterContext *file = self->context->file;
  guint64 made = atomic_fetch_add(&file->expanded_bytes, count) + count;
  guint64 allowed = file->file_bytes * MOST_EXPANSION;

  if (made > allowed && made - allowed > file->limits.most[EMBER_LIMIT_MEMORY])
    return ember_limits_refuse(&file->limits, EMBER_LIMIT_MEMORY, error);
  return !g_cancellable_set_error_if_cancelled(self->context->cancellable, error);
}

gboolean
ember_byte_window_fill(EmberByteWindow *self, EmberByteFilter *from, gsize at_least, GError **error)
{
  while (self->unread.length < at_least && !self->is_drained) {
    gsize kept = ember_text_pour(&self->unread, self->block, at_least);
    gssize count =
        ember_byte_filter_read(from, self->block + kept, sizeof self->block - kept, error);

    if (count < 0)
      return FALSE;
    self->is_drained = count == 0;
    self->unread = (EmberText){self->block, kept + count};
  }
  return TRUE;
}

gssize
ember_text_pour(EmberText *text, char *buffer, gsize size)
{
  size = MIN(size, text->length);
  if (size)
    memmove(buffer, text->data, size);
  *text = ember_text_after(*text, size);
  return (gssize)size;
}
