/* Text is UTF-8 unless it states otherwise, and then GIO converts it. */
#include "model/base/ember-error.h"
#include "parsers/io/ember-byte-filter.h"
#include "parsers/io/ember-input.h"

#include <glib/gi18n.h>

#define STEP_SIZE (64 * 1024)

typedef struct {
  EmberByteFilter filter;
  GCharsetConverter *converter;
  char *charset;
  guint64 offset;
  EmberByteWindow window;
} Decode;

/* What a byte order mark or an XML declaration names, or NULL. */
static char *
dup_stated_charset(EmberText head)
{
  g_autoptr(GRegex) declaration = NULL;
  g_autoptr(GMatchInfo) match = NULL;

  if (ember_text_has_prefix(head, "\xff\xfe") || ember_text_has_prefix(head, "\xfe\xff"))
    return g_strdup("UTF-16");
  if (!ember_text_has_prefix(head, "<?xml"))
    return NULL;
  /* A declaration that can be read as ASCII is in no UTF but UTF-8, whatever it says. */
  declaration =
      g_regex_new("^[^>]*encoding=[\"'](?!(?i)utf|ucs)\\K[\\w.:-]+", G_REGEX_RAW, 0, NULL);
  return g_regex_match_full(declaration, head.data, (gssize)MIN(head.length, 200), 0, 0, &match,
                            NULL)
             ? g_match_info_fetch(match, 0)
             : NULL;
}

static gssize
decode_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Decode *self = (Decode *)filter;
  EmberText *unread = &self->window.unread;
  gsize n_read, n_written = 0;

  while (n_written == 0) {
    g_autoptr(GError) cause = NULL;

    /* No character takes more than four bytes. */
    if (!ember_byte_window_fill(&self->window, filter->before, 4, error))
      return -1;
    if (unread->length == 0)
      return 0;
    if (g_converter_convert(G_CONVERTER(self->converter), unread->data, unread->length, buffer,
                            size, G_CONVERTER_NO_FLAGS, &n_read, &n_written, &cause)) {
      *unread = ember_text_after(*unread, n_read);
      self->offset += n_read;
    } else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
      filter->context->is_cut_short = TRUE;
      ember_byte_filter_warn(filter, "%s", _("The text is cut short within a character."));
      unread->length = 0;
      return 0;
    } else {
      g_autofree char *offset = g_strdup_printf("%" G_GUINT64_FORMAT, self->offset);

      g_set_error(
          error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
          _("The text says that it is %s, but is not at offset %s. Convert it to UTF-8 with "
            "“iconv -c”."),
          self->charset, offset);
      return -1;
    }
  }
  return (gssize)n_written;
}

static void
decode_clear(EmberByteFilter *filter)
{
  g_object_unref(((Decode *)filter)->converter);
  g_free(((Decode *)filter)->charset);
}

EmberByteFilter *
ember_decode_new(EmberByteFilter *encoded, EmberText head)
{
  g_autofree char *charset = dup_stated_charset(head);
  GCharsetConverter *converter = charset ? g_charset_converter_new("UTF-8", charset, NULL) : NULL;
  Decode *self;

  if (!converter)
    return ember_tidy_new(encoded);
  self = ember_byte_filter_new(sizeof(Decode), decode_read, decode_clear, encoded);
  self->converter = converter;
  self->charset = g_steal_pointer(&charset);
  return ember_tidy_new(&self->filter);
}

GString *
ember_decode_text(EmberText text, GError **error)
{
  g_autoptr(GAsyncQueue) warnings = g_async_queue_new_full(g_free);
  EmberByteFilterContext context = {.warnings = warnings};
  EmberByteFilter *filter = ember_decode_new(ember_replay_new(text, NULL, &context), text);
  GString *decoded = g_string_new(NULL);

  for (gssize count = 1; count > 0;) {
    gsize length = decoded->len;

    g_string_set_size(decoded, length + STEP_SIZE);
    count = ember_byte_filter_read(filter, decoded->str + length, STEP_SIZE, error);
    g_string_truncate(decoded, length + MAX(count, 0));
  }
  memset(decoded->str + decoded->len, 0, EMBER_INPUT_PADDING);
  ember_byte_filter_free(filter);
  return decoded;
}
