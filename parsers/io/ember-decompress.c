/* Undoes gzip and zstd, of any number of members. */
#include "model/base/ember-error.h"
#include "parsers/io/ember-byte-filter.h"

#include <glib/gi18n.h>
#include <zstd.h>

#define BLOCK_SIZE (64 * 1024)
/* Profiles shrink a hundredfold at times. What outgrows this and the memory limit is a bomb. */
#define MOST_EXPANSION 512

typedef struct {
  EmberByteFilter filter;
  EmberByteFilter *compressed;
  EmberByteFilterContext *context;
  GConverter *gzip; /* one of these two */
  ZSTD_DStream *zstd;
  gboolean is_in_member;
  gboolean is_drained; /* `compressed` has ended */
  gboolean is_done;
  guint64 n_produced;
  EmberText unread;
  char block[BLOCK_SIZE];
} Decompress;

static gboolean
is_gzip(EmberText head)
{
  return ember_text_has_prefix(head, "\x1f\x8b");
}

static gboolean
is_zstd(EmberText head)
{
  guint32 magic;

  if (head.length < sizeof magic)
    return FALSE;
  memcpy(&magic, head.data, sizeof magic);
  magic = GUINT32_FROM_LE(magic);
  return magic == ZSTD_MAGICNUMBER ||
         (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

gboolean
ember_is_compressed(EmberText head)
{
  return is_gzip(head) || is_zstd(head);
}

static gboolean
fill(Decompress *self, gsize at_least, GError **error)
{
  while (self->unread.length < at_least && !self->is_drained) {
    gsize kept = self->unread.length;
    gssize count;

    memmove(self->block, self->unread.data, kept);
    count = ember_byte_filter_read(self->compressed, self->block + kept, BLOCK_SIZE - kept, error);
    if (count < 0)
      return FALSE;
    self->is_drained = count == 0;
    self->unread = (EmberText){self->block, kept + count};
  }
  return TRUE;
}

static void
stop_with_warning(Decompress *self, const char *warning)
{
  g_async_queue_push(self->context->warnings, g_strdup(warning));
  self->is_done = TRUE;
}

/* Between members: starts the next, passes padding, or finds the end. */
static void
look_for_member(Decompress *self)
{
  if (self->unread.length == 0) {
    self->is_done = TRUE;
  } else if (self->gzip ? is_gzip(self->unread) : is_zstd(self->unread)) {
    self->is_in_member = TRUE;
  } else if (self->unread.data[0] == '\0') {
    while (self->unread.length && self->unread.data[0] == '\0')
      self->unread = ember_text_after(self->unread, 1);
  } else {
    stop_with_warning(self, _("Other data follows the compressed data, and was ignored."));
  }
}

static gssize
fail_as_damaged(const char *cause, GError **error)
{
  /* Translators: %s is the decompressor's own message. */
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, _("The compressed data is damaged (%s)."),
              cause);
  return -1;
}

static gssize
step_gzip(Decompress *self, char *buffer, gsize size, GError **error)
{
  g_autoptr(GError) cause = NULL;
  gsize n_read = 0;
  gsize n_written = 0;
  GConverterResult result =
      g_converter_convert(self->gzip, self->unread.data, self->unread.length, buffer, size,
                          G_CONVERTER_NO_FLAGS, &n_read, &n_written, &cause);

  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return 0;
  if (result == G_CONVERTER_ERROR)
    return fail_as_damaged(cause->message, error);
  if (result == G_CONVERTER_FINISHED) {
    g_converter_reset(self->gzip);
    self->is_in_member = FALSE;
  }
  self->unread = ember_text_after(self->unread, n_read);
  return (gssize)n_written;
}

static gssize
step_zstd(Decompress *self, char *buffer, gsize size, GError **error)
{
  ZSTD_inBuffer in = {self->unread.data, self->unread.length, 0};
  ZSTD_outBuffer out = {buffer, size, 0};
  gsize result = ZSTD_decompressStream(self->zstd, &out, &in);

  if (ZSTD_isError(result))
    return fail_as_damaged(ZSTD_getErrorName(result), error);
  self->is_in_member = result != 0;
  self->unread = ember_text_after(self->unread, in.pos);
  return (gssize)out.pos;
}

static gboolean
check_expansion(Decompress *self, GError **error)
{
  const EmberLimits *limits = &self->context->limits;
  guint64 allowed = self->context->file_bytes * MOST_EXPANSION;

  if (self->n_produced > allowed && self->n_produced - allowed > limits->most[EMBER_LIMIT_MEMORY])
    return ember_limits_refuse(limits, EMBER_LIMIT_MEMORY, error);
  return !g_cancellable_set_error_if_cancelled(self->context->cancellable, error);
}

static gssize
decompress_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Decompress *self = (Decompress *)filter;
  gssize count = 0;

  while (count == 0 && !self->is_done) {
    if (!check_expansion(self, error) ||
        !fill(self, self->is_in_member ? 1 : EMBER_COMPRESSION_MAGIC_SIZE, error))
      return -1;
    if (!self->is_in_member) {
      look_for_member(self);
      continue;
    }
    count = (self->gzip ? step_gzip : step_zstd)(self, buffer, size, error);
    if (count == 0 && self->is_in_member && self->is_drained && self->unread.length == 0) {
      self->context->is_cut_short = TRUE;
      stop_with_warning(self, _("The compressed data is cut short. The part before the cut was "
                                "read."));
    }
  }
  self->n_produced += MAX(count, 0);
  return count;
}

static void
decompress_free(EmberByteFilter *filter)
{
  Decompress *self = (Decompress *)filter;

  g_clear_object(&self->gzip);
  ZSTD_freeDStream(self->zstd);
  ember_byte_filter_free(self->compressed);
  g_free(self);
}

EmberByteFilter *
ember_decompress_new(EmberByteFilter *compressed, EmberText head, EmberByteFilterContext *context)
{
  Decompress *self = g_new0(Decompress, 1);

  self->filter = (EmberByteFilter){decompress_read, decompress_free};
  self->compressed = compressed;
  self->context = context;
  self->unread.data = self->block;
  if (is_gzip(head))
    self->gzip = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  else
    self->zstd = ZSTD_createDStream();
  return &self->filter;
}
