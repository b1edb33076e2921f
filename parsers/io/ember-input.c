/* The buffer between the filters and a parser. */
#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "parsers/io/ember-archive.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress-snapshot.h"

#include <glib/gi18n.h>

#define FIRST_CAPACITY (256 * 1024)
#define DECLARATION_SIZE 1024
/* A download is at times compressed again on its way. */
#define MOST_COMPRESSION_LAYERS 3

static void
forward_cancellation(GCancellable *caller, gpointer own)
{
  g_cancellable_cancel(own);
}

EmberInput *
ember_input_new(GInputStream *stream, GFile *file, const EmberLoadOptions *options,
                EmberProfileBuilder *builder, GCancellable *cancellable)
{
  EmberInput *self = g_new0(EmberInput, 1);

  self->options = *options;
  self->builder = builder;
  g_set_object(&self->file, file);
  /* A cancellable of our own lets us stop a thread that is blocked reading ahead. */
  self->context.cancellable = g_cancellable_new();
  self->context.progress = options->progress;
  self->context.limits = *ember_profile_builder_get_limits(builder);
  self->context.warnings = g_async_queue_new_full(g_free);
  if (g_set_object(&self->caller_cancellable, cancellable))
    self->cancelled_handler = g_cancellable_connect(cancellable, G_CALLBACK(forward_cancellation),
                                                    self->context.cancellable, NULL);
  self->context.file = &self->context;
  self->filter = stream ? ember_byte_source_new(stream, &self->context) : NULL;
  self->capacity = FIRST_CAPACITY;
  self->buffer = g_malloc(self->capacity + EMBER_INPUT_PADDING);
  memset(self->buffer, 0, EMBER_INPUT_PADDING);
  return self;
}

EmberInput *
ember_input_new_for_entry(EmberInput *outer, EmberProfileBuilder *builder)
{
  EmberInput *self =
      ember_input_new(NULL, NULL, &outer->options, builder, outer->context.cancellable);

  self->context.file = outer->context.file;
  self->filter = ember_archive_entry_new(outer->filter, &self->context);
  return self;
}

void
ember_input_free(EmberInput *self)
{
  g_cancellable_disconnect(self->caller_cancellable, self->cancelled_handler);
  g_cancellable_cancel(self->context.cancellable);
  ember_byte_filter_free(self->filter);
  g_object_unref(self->context.cancellable);
  g_async_queue_unref(self->context.warnings);
  g_clear_object(&self->caller_cancellable);
  g_clear_object(&self->file);
  g_clear_object(&self->finished);
  g_clear_error(&self->error);
  g_free(self->buffer);
  g_free(self);
}

void
ember_input_fail(EmberInput *self, GError *error)
{
  if (self->error)
    g_error_free(error);
  else
    self->error = error;
}

void
ember_input_refuse(EmberInput *self, EmberLimit limit)
{
  if (!self->error)
    ember_limits_refuse(&self->context.limits, limit, &self->error);
}

gboolean
ember_input_check(EmberInput *self, GError **error)
{
  /* A parser that has read all its input pauses nowhere else. */
  ember_progress_lend_builder(self->options.progress, self->builder);
  ember_progress_reclaim_builder(self->options.progress);
  if (!self->error &&
      !g_cancellable_set_error_if_cancelled(self->context.cancellable, &self->error) &&
      ember_profile_builder_check(self->builder, &self->error))
    return TRUE;
  g_propagate_error(error, g_error_copy(self->error));
  return FALSE;
}

gboolean
ember_input_is_cut_short(EmberInput *self)
{
  return self->context.is_cut_short;
}

const EmberLoadOptions *
ember_input_get_options(EmberInput *self)
{
  return &self->options;
}

GCancellable *
ember_input_get_cancellable(EmberInput *self)
{
  return self->context.cancellable;
}

const EmberLimits *
ember_input_get_limits(EmberInput *self)
{
  return &self->context.limits;
}

void
ember_input_settle(EmberInput *self)
{
  guint64 file_bytes = self->context.file->file_bytes;
  char *warning;

  ember_profile_builder_credit(self->builder, file_bytes - self->credited_bytes);
  self->credited_bytes = file_bytes;
  while ((warning = g_async_queue_try_pop(self->context.warnings))) {
    ember_profile_builder_warn(self->builder, 0, "%s", warning);
    g_free(warning);
  }
}

static EmberText
get_buffered(EmberInput *self)
{
  return (EmberText){self->buffer + self->position, self->end - self->position};
}

/* Drops what was consumed, and grows unless that frees half, so each byte moves only so often. */
static gboolean
make_room(EmberInput *self)
{
  if (self->end + EMBER_LEAST_READ <= self->capacity && self->position < self->end)
    return TRUE;
  memmove(self->buffer, self->buffer + self->position, self->end - self->position);
  self->buffer_offset += self->position;
  self->end -= self->position;
  self->position = self->line_start = 0;
  if (self->end <= self->capacity / 2)
    return TRUE;
  if (!ember_profile_builder_charge(self->builder, self->capacity))
    return ember_input_check(self, NULL);
  self->capacity *= 2;
  self->buffer = ember_renew_large(char, self->buffer, self->capacity + EMBER_INPUT_PADDING);
  return TRUE;
}

static gboolean
read_more(EmberInput *self)
{
  gssize count = 0;

  if (self->has_ended || !ember_input_check(self, NULL))
    return FALSE;
  if (make_room(self)) {
    ember_progress_lend_builder(self->options.progress, self->builder);
    count = ember_byte_filter_read(self->filter, self->buffer + self->end,
                                   MIN(self->capacity - self->end, FIRST_CAPACITY), &self->error);
    ember_progress_reclaim_builder(self->options.progress);
  }
  self->has_ended = count <= 0;
  self->end += MAX(count, 0);
  memset(self->buffer + self->end, 0, EMBER_INPUT_PADDING);
  ember_input_settle(self);
  return !self->has_ended;
}

EmberText
ember_input_peek(EmberInput *self, gsize at_least)
{
  while (self->end - self->position < at_least && read_more(self))
    ;
  if (self->error)
    self->position = self->end;
  return get_buffered(self);
}

void
ember_input_skip(EmberInput *self, gsize count)
{
  self->position += MIN(count, self->end - self->position);
}

EmberText
ember_input_read_all(EmberInput *self)
{
  EmberText rest = ember_input_peek(self, G_MAXSIZE);

  ember_input_skip(self, rest.length);
  return rest;
}

guint64
ember_input_get_offset(EmberInput *self)
{
  return self->buffer_offset + self->position;
}

/* Puts the buffered bytes back in front of the filters, so that another can be stacked on them. */
static void
unbuffer(EmberInput *self)
{
  if (self->has_ended)
    g_clear_pointer(&self->filter, ember_byte_filter_free);
  self->filter = ember_replay_new(get_buffered(self), self->filter, &self->context);
  self->buffer_offset += self->position;
  self->position = self->end = self->line_start = 0;
  self->has_ended = FALSE;
}

gboolean
ember_input_unpack(EmberInput *self, gboolean opens_archive)
{
  for (guint layer = 0;; layer++) {
    EmberText head = ember_input_peek(self, EMBER_PACKING_HEAD_SIZE);
    EmberPacking packing = ember_packing_detect(head);
    gboolean is_archive = packing >= EMBER_PACKING_ZIP;

    if (!packing && !ember_is_compressed(head))
      return FALSE;
    if (is_archive ? !opens_archive : layer == MOST_COMPRESSION_LAYERS) {
      ember_input_fail(self,
                       g_error_new_literal(EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                                           _("It is packed many times over. Unpack it first.")));
      return FALSE;
    }
    unbuffer(self);
    g_clear_object(&self->file);
    self->filter = packing ? ember_archive_new(self->filter, packing)
                           : ember_decompress_new(self->filter, head);
    if (is_archive)
      return TRUE;
    self->filter = ember_read_ahead_new(self->filter);
  }
}

void
ember_input_decode(EmberInput *self)
{
  EmberText head = ember_input_peek(self, DECLARATION_SIZE);

  unbuffer(self);
  self->filter = ember_decode_new(self->filter, head);
}

EmberByteFilter *
ember_input_divert(EmberInput *self)
{
  unbuffer(self);
  memset(self->buffer, 0, EMBER_INPUT_PADDING);
  self->has_ended = TRUE;
  return self->filter;
}
