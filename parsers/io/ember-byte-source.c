/* Where bytes come from: a file, a pipe or memory. */
#include "model/base/ember-error.h"
#include "parsers/io/ember-byte-filter.h"
#include "parsers/io/ember-progress.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

/* GIO's own local streams cannot be cancelled while they wait on a named pipe. */
static GInputStream *
open_path(const char *path, GError **error)
{
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  int cause = errno;

  if (fd >= 0)
    return g_unix_input_stream_new(fd, TRUE);
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
  return NULL;
}

GInputStream *
ember_byte_source_open(GFile *file, GCancellable *cancellable, GError **error)
{
  if (!file)
    return g_unix_input_stream_new(STDIN_FILENO, FALSE);
  if (g_file_is_native(file) && g_file_peek_path(file))
    return open_path(g_file_peek_path(file), error);
  return G_INPUT_STREAM(g_file_read(file, cancellable, error));
}

typedef struct {
  goffset size; /* 0 if unknown */
  struct timespec modified;
} FileState;

typedef struct {
  EmberByteFilter filter;
  GInputStream *stream;
  FileState at_start;
} Source;

static FileState
query_state(GInputStream *stream, GCancellable *cancellable)
{
  g_autoptr(GFileInfo) info = NULL;
  struct stat status;

  if (G_IS_FILE_DESCRIPTOR_BASED(stream)) {
    int fd = g_file_descriptor_based_get_fd(G_FILE_DESCRIPTOR_BASED(stream));

    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
      return (FileState){status.st_size, status.st_mtim};
  } else if (G_IS_FILE_INPUT_STREAM(stream)) {
    info = g_file_input_stream_query_info(G_FILE_INPUT_STREAM(stream),
                                          G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);
  }
  if (info && g_file_info_has_attribute(info, G_FILE_ATTRIBUTE_STANDARD_SIZE))
    return (FileState){g_file_info_get_size(info)};
  return (FileState){0};
}

static void
warn_if_changed(Source *self)
{
  FileState before = self->at_start;
  FileState now;
  const char *warning;

  if (before.size == 0)
    return;
  now = query_state(self->stream, self->filter.context->cancellable);
  if (now.size < before.size)
    warning = _("The file shrank while it was being read, so samples may be missing.");
  else if (now.size > before.size)
    warning = _("The file grew while it was being read, and may still be incomplete.");
  else if (now.modified.tv_sec != before.modified.tv_sec ||
           now.modified.tv_nsec != before.modified.tv_nsec)
    warning = _("The file changed while it was being read. Load it again.");
  else
    return;
  if (now.size != before.size)
    self->filter.context->is_cut_short = TRUE;
  ember_byte_filter_warn(&self->filter, "%s", warning);
  self->at_start.size = 0;
}

static gssize
source_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Source *self = (Source *)filter;
  EmberByteFilterContext *context = self->filter.context;
  double file_size = (double)context->file_size;
  gssize count;

  if (g_cancellable_set_error_if_cancelled(context->cancellable, error))
    return -1;
  count = g_input_stream_read(self->stream, buffer, size, context->cancellable, error);
  if (count > 0) {
    context->file_bytes += count;
    ember_progress_advance(context->progress, count, file_size ? (double)count / file_size : 0);
  } else if (count == 0) {
    warn_if_changed(self);
  }
  return count;
}

static void
source_clear(EmberByteFilter *filter)
{
  g_object_unref(((Source *)filter)->stream);
}

EmberByteFilter *
ember_byte_source_new(GInputStream *stream, EmberByteFilterContext *context)
{
  Source *self = ember_byte_filter_new(sizeof(Source), source_read, source_clear, NULL);

  self->filter.context = context;
  self->stream = g_object_ref(stream);
  self->at_start = query_state(stream, context->cancellable);
  context->file_size = self->at_start.size;
  return &self->filter;
}

typedef struct {
  EmberByteFilter filter;
  EmberText unread;
  char copy[];
} Replay;

static gssize
replay_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  gssize count = ember_text_pour(&((Replay *)filter)->unread, buffer, size);

  return count || !filter->before ? count
                                  : ember_byte_filter_read(filter->before, buffer, size, error);
}

EmberByteFilter *
ember_replay_new(EmberText text, EmberByteFilter *rest, EmberByteFilterContext *context)
{
  Replay *self = ember_byte_filter_new(sizeof(Replay) + text.length, replay_read, NULL, rest);

  self->filter.context = context;
  self->unread = (EmberText){self->copy, ember_text_pour(&text, self->copy, text.length)};
  return &self->filter;
}
