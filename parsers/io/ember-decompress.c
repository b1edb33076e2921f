/* Undoes gzip and zstd, of any number of members. libarchive would cost most runs its loading, and
 * it neither checks gzip's checksum nor gives all that comes before a cut. */
#include "model/base/ember-error.h"
#include "parsers/io/ember-byte-filter.h"

#include <glib/gi18n.h>
#include <zstd.h>

typedef struct {
  EmberByteFilter filter;
  GConverter *gzip; /* one of these two */
  ZSTD_DStream *zstd;
  gboolean is_in_member;
  gboolean is_done;
  EmberByteWindow window;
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

static void
stop_with_warning(Decompress *self, const char *warning)
{
  ember_byte_filter_warn(&self->filter, "%s", warning);
  self->is_done = TRUE;
}

/* Between members: starts the next, passes padding, or finds the end. */
static void
look_for_member(Decompress *self)
{
  if (self->window.unread.length == 0) {
    self->is_done = TRUE;
  } else if (self->gzip ? is_gzip(self->window.unread) : is_zstd(self->window.unread)) {
    self->is_in_member = TRUE;
  } else if (self->window.unread.data[0] == '\0') {
    while (self->window.unread.length && self->window.unread.data[0] == '\0')
      self->window.unread = ember_text_after(self->window.unread, 1);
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
      g_converter_convert(self->gzip, self->window.unread.data, self->window.unread.length, buffer,
                          size, G_CONVERTER_NO_FLAGS, &n_read, &n_written, &cause);

  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return 0;
  if (result == G_CONVERTER_ERROR)
    return fail_as_damaged(cause->message, error);
  if (result == G_CONVERTER_FINISHED) {
    g_converter_reset(self->gzip);
    self->is_in_member = FALSE;
  }
  self->window.unread = ember_text_after(self->window.unread, n_read);
  return (gssize)n_written;
}

static gssize
step_zstd(Decompress *self, char *buffer, gsize size, GError **error)
{
  ZSTD_inBuffer in = {self->window.unread.data, self->window.unread.length, 0};
  ZSTD_outBuffer out = {buffer, size, 0};
  gsize result = ZSTD_decompressStream(self->zstd, &out, &in);

  if (ZSTD_isError(result))
    return fail_as_damaged(ZSTD_getErrorName(result), error);
  self->is_in_member = result != 0;
  self->window.unread = ember_text_after(self->window.unread, in.pos);
  return (gssize)out.pos;
}

static gssize
decompress_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Decompress *self = (Decompress *)filter;
  gssize count = 0;

  while (count == 0 && !self->is_done) {
    if (!ember_byte_filter_expand(filter, 0, error) ||
        !ember_byte_window_fill(&self->window, filter->before,
                                self->is_in_member ? 1 : sizeof(guint32), error))
      return -1;
    if (!self->is_in_member) {
      look_for_member(self);
      continue;
    }
    count = (self->gzip ? step_gzip : step_zstd)(self, buffer, size, error);
    if (count == 0 && self->is_in_member && self->window.is_drained &&
        self->window.unread.length == 0) {
      filter->context->is_cut_short = TRUE;
      stop_with_warning(self, _("The compressed data is cut short. The part before the cut was "
                                "read."));
    }
  }
  return count <= 0 || ember_byte_filter_expand(filter, count, error) ? count : -1;
}

static void
decompress_clear(EmberByteFilter *filter)
{
  Decompress *self = (Decompress *)filter;

  g_clear_object(&self->gzip);
  ZSTD_freeDStream(self->zstd);
}

EmberByteFilter *
ember_decompress_new(EmberByteFilter *compressed, EmberText head)
{
  Decompress *self =
      ember_byte_filter_new(sizeof(Decompress), decompress_read, decompress_clear, compressed);

  if (is_gzip(head))
    self->gzip = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  else
    self->zstd = ZSTD_createDStream();
  return &self->filter;
}
