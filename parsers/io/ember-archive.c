#include "parsers/io/ember-archive.h"

#include "model/base/ember-error.h"
#include "model/base/ember-library.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <locale.h>

/* libarchive brings libxml2 and ICU along. Linking to it would add a tenth to every start. */
#define LIBRARY "libarchive.so.13"
/* clang-format off */
#define FUNCTIONS(X) \
  X(read_new) X(read_free) X(read_open) X(read_next_header) X(read_data_block) X(error_string) \
  X(read_support_filter_xz) X(read_support_filter_bzip2) X(read_append_filter) \
  X(read_support_format_raw) X(read_support_format_tar) X(read_support_format_zip_streamable) \
  X(read_support_format_zip_seekable) X(read_open_fd) X(read_open_memory) X(read_data) \
  X(entry_pathname) X(entry_filetype) X(entry_is_encrypted)
/* clang-format on */
#define LIBRARY_SYMBOL(name) archive_##name

EMBER_DEFINE_LIBRARY(LIBRARY, FUNCTIONS)

static locale_t utf8; /* libarchive drops a name that the locale cannot spell */

typedef struct {
  EmberByteFilter filter;
  EmberPacking packing;
  struct archive *archive; /* made by the first read */
  GError *error;           /* sticky */
  gboolean has_ended;
  gboolean is_in_entry;
  gboolean is_entry_cut;
  la_int64_t position; /* in the entry */
  la_int64_t offset;   /* of `unread`, which a sparse file puts beyond the position */
  EmberText unread;
  char tail[256]; /* the last bytes read */
  EmberByteWindow window;
} Archive;

static gboolean
has_bytes_at(EmberText head, gsize offset, const char *bytes, gsize length)
{
  return head.length >= offset + length && memcmp(head.data + offset, bytes, length) == 0;
}

EmberPacking
ember_packing_detect(EmberText head)
{
  if (has_bytes_at(head, 257, "ustar\0", 6) || has_bytes_at(head, 257, "ustar  \0", 8))
    return EMBER_PACKING_TAR;
  if (ember_text_has_prefix(head, "PK\3\4") || ember_text_has_prefix(head, "PK\5\6"))
    return EMBER_PACKING_ZIP;
  if (ember_text_has_prefix(head, "BZh") && has_bytes_at(head, 4, "1AY&SY", 6))
    return EMBER_PACKING_BZIP2;
  return ember_text_has_prefix(head, "\3757zXZ") ? EMBER_PACKING_XZ : EMBER_PACKING_NONE;
}

static gpointer
load_library(gpointer unused)
{
  utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", duplocale(LC_GLOBAL_LOCALE));
  return GINT_TO_POINTER(has_library());
}

static la_ssize_t
feed(struct archive *archive, void *data, const void **block)
{
  Archive *self = data;

  self->window.unread.length = 0;
  if (self->error || !ember_byte_window_fill(&self->window, self->filter.before, 1, &self->error))
    return ARCHIVE_FATAL;
  EmberText read = self->window.unread;
  gsize n_new = MIN(read.length, sizeof self->tail), n_old = sizeof self->tail - n_new;

  memmove(self->tail, self->tail + n_new, n_old);
  memcpy(self->tail + n_old, read.data + read.length - n_new, n_new);
  *block = read.data;
  return (la_ssize_t)read.length;
}

/* libarchive has one kind of error. It is a cut if more bytes were wanted than there are, unless a
 * damaged entry has made it run over the record that ends a zip. */
static void
stop_at_fault(Archive *self)
{
  const char *cause = lib.error_string(self->archive);

  self->has_ended = TRUE;
  self->is_entry_cut = self->is_in_entry;
  self->is_in_entry = FALSE;
  if (self->error || (self->window.is_drained && self->filter.context->is_cut_short))
    return;
  if (self->window.is_drained &&
      !ember_text_find((EmberText){self->tail, sizeof self->tail}, "PK\5\6")) {
    self->filter.context->is_cut_short = TRUE;
    ember_byte_filter_warn(
        &self->filter, "%s",
        _("The compressed data is cut short. The part before the cut was read."));
  } else {
    g_autofree char *words = g_strstrip(g_strdup(cause ? cause : "?"));

    g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("The compressed data is damaged (%s)."), words);
  }
}

/* Asks for the one filter or format by name. Left to itself, libarchive would undo further layers
 * beyond the reach of our limits, and run a program for a filter that it was built without. */
static gboolean
enable_packing(struct archive *archive, EmberPacking packing)
{
  gboolean is_xz = packing == EMBER_PACKING_XZ;

  if (packing == EMBER_PACKING_ZIP)
    return lib.read_support_format_zip_streamable(archive) == ARCHIVE_OK;
  if (packing == EMBER_PACKING_TAR)
    return lib.read_support_format_tar(archive) == ARCHIVE_OK;
  return (is_xz ? lib.read_support_filter_xz : lib.read_support_filter_bzip2)(archive) ==
             ARCHIVE_OK &&
         lib.read_append_filter(archive, is_xz ? ARCHIVE_FILTER_XZ : ARCHIVE_FILTER_BZIP2) ==
             ARCHIVE_OK &&
         lib.read_support_format_raw(archive) == ARCHIVE_OK;
}

/* NULL if the library is not installed. */
static struct archive *
new_reader(void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once(&once, load_library, NULL) ? lib.read_new() : NULL;
}

static void
open_archive(Archive *self)
{
  self->archive = new_reader();
  if (!self->archive || !enable_packing(self->archive, self->packing))
    g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("Unpacking this file needs %s, with xz and bzip2 built in. Install it, or unpack "
                  "the file first."),
                LIBRARY);
  else if (lib.read_open(self->archive, self, NULL, feed, NULL) != ARCHIVE_OK)
    stop_at_fault(self);
}

static gboolean
check(Archive *self, GError **error)
{
  if (self->error)
    g_propagate_error(error, g_error_copy(self->error));
  return !self->error;
}

/* Moves `unread` on to the entry's next block. */
static void
read_block(Archive *self)
{
  const void *data;
  int status = lib.read_data_block(self->archive, &data, &self->unread.length, &self->offset);

  if (status == ARCHIVE_OK) {
    self->unread.data = data;
    /* tar packs nothing, but for the holes of a sparse file. */
    ember_byte_filter_expand(&self->filter,
                             MAX(self->offset - self->position, 0) +
                                 (self->packing == EMBER_PACKING_TAR ? 0 : self->unread.length),
                             &self->error);
    return;
  }
  self->unread.length = 0;
  self->offset = self->position;
  if (status != ARCHIVE_EOF)
    stop_at_fault(self);
  else if (self->packing < EMBER_PACKING_ZIP && !self->window.is_drained)
    ember_byte_filter_warn(&self->filter, "%s",
                           _("Other data follows the compressed data, and was ignored."));
  self->is_in_entry = FALSE;
}

char *
ember_archive_next(EmberByteFilter *archive, GError **error)
{
  Archive *self = (Archive *)archive;
  struct archive_entry *entry;

  if (!self->archive && !self->error)
    open_archive(self);
  while (!self->error && !self->has_ended) {
    /* Skipping the rest would leave it uncounted and its checksum unchecked. */
    if (self->is_in_entry) {
      self->position = self->offset + (la_int64_t)self->unread.length;
      read_block(self);
      continue;
    }
    locale_t locale = uselocale(utf8);
    int status = lib.read_next_header(self->archive, &entry);
    const char *path =
        status == ARCHIVE_OK || status == ARCHIVE_WARN ? lib.entry_pathname(entry) : NULL;

    uselocale(locale);
    /* A tar that is whole ends with a mark, and not with its bytes. */
    if (status == ARCHIVE_EOF && !(self->packing == EMBER_PACKING_TAR && self->window.is_drained)) {
      self->has_ended = TRUE;
    } else if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
      stop_at_fault(self);
    } else if (lib.entry_is_encrypted(entry)) {
      g_set_error_literal(&self->error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                          _("The archive is encrypted. Unpack it with its password first."));
    } else {
      self->is_in_entry = TRUE;
      self->unread.length = self->position = self->offset = 0;
      if (lib.entry_filetype(entry) == AE_IFREG)
        return ember_text_sanitize(ember_text(path ? path : "?"));
    }
  }
  /* The checksum of a layer around the archive lies beyond its end. */
  while (!self->error && !self->window.is_drained)
    feed(self->archive, self, &(const void *){NULL});
  check(self, error);
  return NULL;
}

static gssize
archive_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Archive *self = (Archive *)filter;
  gssize count;

  if (!self->archive)
    g_free(ember_archive_next(filter, NULL));
  while (self->unread.length == 0 && self->offset <= self->position && self->is_in_entry &&
         !self->error)
    read_block(self);
  if (!check(self, error))
    return -1;
  if (self->offset > self->position) {
    count = MIN((gssize)size, self->offset - self->position);
    memset(buffer, 0, count);
  } else {
    count = ember_text_pour(&self->unread, buffer, size);
    self->offset = self->position + count;
  }
  self->position += count;
  return count;
}

static void
archive_clear(EmberByteFilter *filter)
{
  Archive *self = (Archive *)filter;

  if (self->archive)
    lib.read_free(self->archive);
  g_clear_error(&self->error);
}

EmberByteFilter *
ember_archive_new(EmberByteFilter *packed, EmberPacking packing)
{
  Archive *self = ember_byte_filter_new(sizeof(Archive), archive_read, archive_clear, packed);

  self->packing = packing;
  return &self->filter;
}

typedef struct {
  EmberByteFilter filter;
  Archive *archive;
} Entry;

static gssize
entry_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Archive *archive = ((Entry *)filter)->archive;
  gssize count = archive_read(&archive->filter, buffer, size, error);

  if (archive->is_entry_cut)
    filter->context->is_cut_short = TRUE;
  return count;
}

EmberByteFilter *
ember_archive_entry_new(EmberByteFilter *archive, EmberByteFilterContext *context)
{
  Entry *self = ember_byte_filter_new(sizeof(Entry), entry_read, NULL, NULL);

  self->filter.context = context;
  self->archive = (Archive *)archive;
  return &self->filter;
}

/* Reading at once */

static GBytes *
read_member(struct archive *archive, gsize most)
{
  g_autoptr(GByteArray) content = g_byte_array_new();
  guint8 block[16 * 1024];
  la_ssize_t count;

  while ((count = lib.read_data(archive, block, sizeof block)) > 0 && content->len <= most)
    g_byte_array_append(content, block, count);
  return count < 0 ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&content));
}

GBytes *
ember_zip_search(int fd, gboolean (*is_wanted)(const char *path, gpointer data), gpointer data,
                 gsize most)
{
  struct archive *archive = new_reader();
  struct archive_entry *entry;
  GBytes *content = NULL;

  if (!archive)
    return NULL;
  locale_t locale = uselocale(utf8);
  gboolean goes_on = lib.read_support_format_zip_seekable(archive) == ARCHIVE_OK &&
                     lib.read_open_fd(archive, fd, 4096) == ARCHIVE_OK;
  while (goes_on && lib.read_next_header(archive, &entry) >= ARCHIVE_WARN) {
    const char *path = lib.entry_pathname(entry);

    goes_on = !path || lib.entry_filetype(entry) != AE_IFREG || !is_wanted(path, data);
    content = goes_on ? NULL : read_member(archive, most);
  }
  uselocale(locale);
  lib.read_free(archive);
  return content;
}

GBytes *
ember_xz_unpack(EmberText packed, gsize most)
{
  struct archive *archive = new_reader();
  struct archive_entry *entry;
  GBytes *content = NULL;

  if (!archive)
    return NULL;
  if (enable_packing(archive, EMBER_PACKING_XZ) &&
      lib.read_open_memory(archive, packed.data, packed.length) == ARCHIVE_OK &&
      lib.read_next_header(archive, &entry) == ARCHIVE_OK)
    content = read_member(archive, most);
  lib.read_free(archive);
  return content;
}
