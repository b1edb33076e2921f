#include "parsers/formats/perf/ember-perf-file.h"

#include "parsers/native/ember-regular-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>
#include <zstd.h>

/* Large enough for any record, and small enough to stay in the processor's cache. */
#define BUFFER_SIZE (256 * 1024)
#define PIPE_HEADER_SIZE 16
#define N_FEATURES 256
/* Compressed records can be many times the file. This share counts against the memory limit. */
#define INFLATED_BYTES_PER_CHARGE 32

typedef struct {
  guint64 offset;
  guint64 size;
} Section;

typedef struct {
  char magic[8];
  guint64 size;
  guint64 attr_size;
  Section attrs;
  Section data;
  Section event_types;
  guint8 features[N_FEATURES / 8];
} Header;

/* A file of records. */
typedef struct {
  char *path; /* NULL for the origin's own */
  Section data;
} Part;

struct _EmberPerfFile {
  const EmberPerfOrigin *origin;
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberPerfInfo *info;
  GArray *parts;
  guint64 n_bytes; /* of records, in all parts */
  gboolean is_cut_short;
  gboolean is_unfinished; /* perf never came to write its size and features */
  gboolean has_bad_record;

  /* The part that is open */
  int fd;
  guint64 size;
};

/* Bytes */

static gboolean
open_part(EmberPerfFile *self, const char *path)
{
  struct stat status;

  if (self->fd >= 0 && self->fd != self->origin->fd)
    close(self->fd);
  self->fd = path ? ember_regular_file_open(path, &status) : self->origin->fd;
  self->size = self->fd >= 0 && fstat(self->fd, &status) == 0 ? status.st_size : 0;
  return self->fd >= 0;
}

static gsize
read_at(EmberPerfFile *self, guint64 offset, gpointer buffer, gsize count)
{
  gssize length;

  if (offset >= self->size)
    return 0;
  count = MIN(count, self->size - offset);
  length = pread(self->fd, buffer, count, (off_t)offset);
  if (length < 0)
    ember_profile_builder_fail(
        self->builder,
        g_error_new_literal(G_IO_ERROR, g_io_error_from_errno(errno), g_strerror(errno)));
  return MAX(length, 0);
}

/* Empty unless it is all there. */
static GBytes *
read_section(EmberPerfFile *self, Section section)
{
  char *content;

  if (section.offset > self->size || section.size > self->size - section.offset) {
    self->is_cut_short = TRUE;
    section.size = 0;
  }
  if (!ember_profile_builder_charge(self->builder, section.size))
    section.size = 0;
  content = g_malloc(section.size + 1);
  return g_bytes_new_take(content, read_at(self, section.offset, content, section.size));
}

/* Opening */

static gboolean
has_feature(const Header *header, guint feature)
{
  return header->features[feature / 8] >> feature % 8 & 1;
}

static void
read_attrs(EmberPerfFile *self, const Header *header)
{
  g_autoptr(GBytes) attrs = read_section(self, header->attrs);
  EmberCursor cursor = ember_cursor(ember_bytes_get_text(attrs));

  while (header->attr_size > sizeof(Section) && cursor.rest.length >= header->attr_size) {
    EmberText attr = ember_cursor_take(&cursor, header->attr_size - sizeof(Section));
    guint64 offset = ember_cursor_u64(&cursor);
    g_autoptr(GBytes) ids = read_section(self, (Section){offset, ember_cursor_u64(&cursor)});

    ember_perf_info_add_attr(self->info, attr, ember_bytes_get_text(ids));
  }
}

static void
read_features(EmberPerfFile *self, const Header *header)
{
  guint64 at = header->data.offset + header->data.size;
  Section section;

  for (guint feature = 0; feature <= EMBER_PERF_FEATURE_EVENT_DESC; feature++) {
    g_autoptr(GBytes) content = NULL;

    if (!has_feature(header, feature))
      continue;
    if (read_at(self, at, &section, sizeof section) < sizeof section) {
      self->is_cut_short = TRUE;
      return;
    }
    at += sizeof section;
    content = read_section(self, section);
    if (g_bytes_get_size(content))
      ember_perf_info_add_feature(self->info, feature, ember_bytes_get_text(content));
  }
}

static void
add_part(EmberPerfFile *self, const char *path, Section data)
{
  guint64 available = self->size - MIN(data.offset, self->size);

  self->is_cut_short |= data.size > available;
  data.size = MIN(data.size, available);
  self->n_bytes += data.size;
  g_array_append_vals(self->parts, &(Part){g_strdup(path), data}, 1);
}

/* Each of perf's threads writes data.N, which stays empty if it sees nothing. */
static gboolean
add_thread_parts(EmberPerfFile *self, GError **error)
{
  g_autoptr(GDir) dir = g_dir_open(self->origin->folder, 0, error);
  guint64 n_parts = 0;
  guint64 number;

  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    if (g_str_has_prefix(name, "data.") &&
        g_ascii_string_to_unsigned(name + strlen("data."), 10, 0, G_MAXUINT16, &number, NULL))
      n_parts = MAX(n_parts, number + 1);
  }
  for (guint i = 0; i < n_parts; i++) {
    g_autofree char *path = g_strdup_printf("%s/data.%u", self->origin->folder, i);
    struct stat status;

    if (open_part(self, path)) {
      ember_profile_builder_credit(self->builder, self->size);
      add_part(self, path, (Section){0, self->size});
    } else if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > 0) {
      ember_profile_builder_warn(self->builder, 0,
                                 _("data.%u cannot be read, so its samples are missing."), i);
    }
  }
  return dir != NULL;
}

static gboolean
refuse(GError **error, const char *message)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, message);
  return FALSE;
}

static gboolean
read_header(EmberPerfFile *self, GError **error)
{
  Header header = {0};
  gsize length = open_part(self, NULL) ? read_at(self, 0, &header, sizeof header) : 0;

  /* The input has counted what it copied. */
  if (self->origin->beside)
    ember_profile_builder_credit(self->builder, self->size);
  if (length >= PIPE_HEADER_SIZE && header.size == PIPE_HEADER_SIZE) {
    add_part(self, NULL, (Section){PIPE_HEADER_SIZE, self->size - PIPE_HEADER_SIZE});
    return TRUE;
  }
  if (length < sizeof header || header.size < sizeof header)
    return refuse(error, _("The recording’s header is cut short or damaged."));
  read_attrs(self, &header);
  if (self->info->attrs->len == 0)
    return refuse(error, _("The recording’s list of events is cut short or damaged."));
  if (has_feature(&header, EMBER_PERF_FEATURE_DIR_FORMAT) && !self->origin->folder)
    return refuse(error, _("This is one file of the folder that “perf record --threads” wrote. "
                           "Open the whole folder."));
  self->is_unfinished = header.data.size == 0;
  if (self->is_unfinished)
    header.data.size = self->size - MIN(header.data.offset, self->size);
  else
    read_features(self, &header);
  add_part(self, NULL, header.data);
  return !self->origin->folder || add_thread_parts(self, error);
}

static void
clear_part(gpointer part)
{
  g_free(((Part *)part)->path);
}

EmberPerfFile *
ember_perf_file_open(const EmberPerfOrigin *origin, EmberInput *input, EmberProfileBuilder *builder,
                     EmberPerfInfo *info, GError **error)
{
  g_autoptr(EmberPerfFile) self = g_new(EmberPerfFile, 1);

  *self = (EmberPerfFile){origin,  input, builder, info, g_array_new(FALSE, FALSE, sizeof(Part)),
                          .fd = -1};
  g_array_set_clear_func(self->parts, clear_part);
  return read_header(self, error) ? g_steal_pointer(&self) : NULL;
}

void
ember_perf_file_free(EmberPerfFile *self)
{
  open_part(self, NULL);
  g_array_unref(self->parts);
  g_free(self);
}

/* Records */

typedef struct {
  EmberPerfFile *file;
  EmberPerfRecordFunc func;
  gpointer data;
  gboolean has_stopped; /* for good */
  gboolean is_broken;   /* the rest of this part cannot be found */
  char *buffer;
  /* A part's compressed records are one stream, and those within may span them. */
  ZSTD_DStream *zstd;
  ZSTD_outBuffer inflated;
} Reading;

/* Takes a record off `bytes`, if a whole one is there. */
static gboolean
take_record(Reading *reading, EmberText *bytes, struct perf_event_header *header, EmberText *body)
{
  if (bytes->length < sizeof *header || reading->has_stopped || reading->is_broken)
    return FALSE;
  memcpy(header, bytes->data, sizeof *header);
  reading->is_broken = header->size < sizeof *header || header->type == 0 || header->type > 255;
  if (reading->is_broken || header->size > bytes->length)
    return FALSE;
  *body = (EmberText){bytes->data + sizeof *header, header->size - sizeof *header};
  *bytes = ember_text_after(*bytes, header->size);
  return TRUE;
}

static void
inflate_records(Reading *reading, EmberText compressed)
{
  ZSTD_inBuffer in = {compressed.data, compressed.length};
  ZSTD_outBuffer *out = &reading->inflated;
  gboolean is_full;

  if (!reading->zstd) {
    reading->zstd = ZSTD_createDStream();
    *out = (ZSTD_outBuffer){g_malloc(BUFFER_SIZE), BUFFER_SIZE};
  }
  do {
    gsize n_before = out->pos;
    struct perf_event_header header;
    EmberText bytes, body;

    reading->is_broken |= ZSTD_isError(ZSTD_decompressStream(reading->zstd, out, &in));
    is_full = out->pos == out->size;
    ember_profile_builder_charge(reading->file->builder,
                                 (out->pos - n_before) / INFLATED_BYTES_PER_CHARGE);
    reading->has_stopped |= !ember_input_check(reading->file->input, NULL);
    for (bytes = (EmberText){out->dst, out->pos}; take_record(reading, &bytes, &header, &body);)
      reading->has_stopped = !reading->func(reading->data, &header, body);
    memmove(out->dst, bytes.data, bytes.length);
    out->pos = bytes.length;
  } while ((in.pos < in.size || is_full) && !reading->has_stopped && !reading->is_broken);
}

/* Returns how far the records at `offset` reach. */
static guint64
read_block(Reading *reading, guint64 offset, gsize size)
{
  EmberPerfFile *self = reading->file;
  EmberText bytes = {reading->buffer, read_at(self, offset, reading->buffer, size)};
  struct perf_event_header header;
  EmberText body;

  while (take_record(reading, &bytes, &header, &body)) {
    EmberCursor cursor = ember_cursor(body);

    if (header.type == EMBER_PERF_RECORD_COMPRESSED) {
      inflate_records(reading, body);
    } else if (header.type == EMBER_PERF_RECORD_COMPRESSED2) {
      inflate_records(reading, ember_cursor_take(&cursor, ember_cursor_u64(&cursor)));
    } else if (header.type == EMBER_PERF_RECORD_TRACING_DATA) {
      /* Too large for a record, so it follows one. */
      Section section = {offset + (bytes.data - reading->buffer), ember_cursor_u32(&cursor)};

      if (!self->info->tracing_data)
        self->info->tracing_data = read_section(self, section);
      return section.offset + section.size;
    } else {
      reading->has_stopped = !reading->func(reading->data, &header, body);
    }
  }
  return offset + (bytes.data - reading->buffer);
}

static void
read_part(Reading *reading, const Part *part, double share)
{
  EmberPerfFile *self = reading->file;
  guint64 offset = part->data.offset;
  guint64 end = offset + part->data.size;

  open_part(self, part->path);
  reading->is_broken = FALSE;
  reading->inflated.pos = 0;
  if (reading->zstd)
    ZSTD_initDStream(reading->zstd);
  while (offset < end && !reading->has_stopped && !reading->is_broken) {
    guint64 reached = read_block(reading, offset, MIN(end - offset, BUFFER_SIZE));

    reached = MIN(reached, end);
    if (reached == offset)
      break;
    ember_progress_advance(ember_input_get_options(self->input)->progress, 0,
                           share * (double)(reached - offset) / (double)self->n_bytes);
    reading->has_stopped |= !ember_input_check(self->input, NULL);
    offset = reached;
  }
  self->has_bad_record |= reading->is_broken;
  self->is_cut_short |=
      !reading->has_stopped && !reading->is_broken && (offset < end || reading->inflated.pos > 0);
}

void
ember_perf_file_read(EmberPerfFile *self, double share, EmberPerfRecordFunc func, gpointer data)
{
  Reading reading = {self, func, data, .buffer = g_malloc(BUFFER_SIZE)};

  for (guint i = 0; i < self->parts->len && !reading.has_stopped; i++)
    read_part(&reading, &g_array_index(self->parts, Part, i), share);
  ZSTD_freeDStream(reading.zstd);
  g_free(reading.inflated.dst);
  g_free(reading.buffer);
}

gboolean
ember_perf_file_is_damaged(EmberPerfFile *self)
{
  return self->has_bad_record || self->is_cut_short || self->is_unfinished;
}

void
ember_perf_file_report(EmberPerfFile *self)
{
  if (self->has_bad_record)
    ember_profile_builder_warn(self->builder, 0,
                               _("A record is damaged, so the samples after it are missing."));
  if (self->is_unfinished)
    ember_profile_builder_warn(self->builder, 0,
                               _("perf has not finished this recording: it was killed, or is still "
                                 "running. The last samples may be missing."));
  else if (self->is_cut_short)
    ember_profile_builder_warn(
        self->builder, 0, _("The recording is cut short, and was read as far as it is whole."));
  if (self->is_unfinished || self->is_cut_short)
    ember_profile_builder_set_cut_short(self->builder);
}
