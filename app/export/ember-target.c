/* Opening, replacing and naming the target of an export.
 *
 * GLib does not keep our promises for a local file. g_file_replace() writes in place if the file is
 * a link or the folder is read-only, and leaves a partial file if there was none.
 * g_file_set_contents_full() wants all bytes in memory and replaces a symbolic link itself. Both
 * leave their temporary file behind when killed. */
#include "app/export/ember-target.h"

#include "model/base/ember-text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MAX_LINKS 40
#define READER_POLL_MICROSECONDS 20000

struct _EmberTarget {
  char *name; /* NULL for standard output */
  GOutputStream *stream;
  char *path;          /* to replace, or NULL */
  char *temporary;     /* until it has taken that place */
  gboolean is_unnamed; /* it is yet to be linked there */
  GFile *new_remote;
  gboolean is_committed;
};

static char *
dup_name(GFile *file)
{
  g_autofree char *name = g_file_get_parse_name(file);
  return ember_text_sanitize(ember_text(name));
}

static gboolean
fail_with(int number, GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(number), g_strerror(number));
  return FALSE;
}

/* The file that `path` leads to, which need not exist. If it leads to one of our own descriptors,
 * as /dev/stdout does, that is put in `descriptor`. */
static char *
follow_links(const char *path, int *descriptor)
{
  g_autofree char *own_descriptors = realpath("/dev/fd", NULL);
  char *current = g_strdup(path);
  for (int i = 0; i < MAX_LINKS; i++) {
    g_autofree char *next = g_file_read_link(current, NULL);
    if (!next)
      break;
    g_autofree char *folder = g_path_get_dirname(current);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (real_folder && g_strcmp0(real_folder, own_descriptors) == 0) {
      *descriptor = (int)g_ascii_strtoll(strrchr(current, '/') + 1, NULL, 10);
      break;
    }
    g_free(current);
    current = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
  }
  return current;
}

/* A file with no name until it is whole, of which even a killed process leaves nothing. Returns -1
 * where the system has no such thing. */
static int
open_unnamed(const char *folder, int mode)
{
#ifdef O_TMPFILE
  if (g_file_test("/proc/self/fd", G_FILE_TEST_IS_DIR))
    return g_open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
#endif
  return -1;
}

/* `old` describes the file that is replaced, if there is one. */
static gboolean
open_temporary(EmberTarget *self, const GStatBuf *old, GError **error)
{
  if (old && g_access(self->path, W_OK) != 0)
    return fail_with(errno, error);
  g_autofree char *folder = g_path_get_dirname(self->path);
  int mode = old ? 0600 : 0666;
  g_autofree char *unique = g_uuid_string_random();
  self->temporary = g_strdup_printf("%s/.emberscope-%s", folder, unique);
  int fd = open_unnamed(folder, mode);
  self->is_unnamed = fd >= 0;
  if (fd < 0)
    fd = g_open(self->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (fd < 0)
    return fail_with(errno, error);
  self->stream = g_unix_output_stream_new(fd, TRUE);
  if (old) {
    /* Only root can give a file away, and some file systems have neither owners nor modes. */
    G_GNUC_UNUSED int owner_status = fchown(fd, old->st_uid, old->st_gid);
    fchmod(fd, old->st_mode & 0777);
  }
  return TRUE;
}

/* Without blocking, so that the wait for a pipe's reader, to come or to read, can be cancelled. */
static gboolean
open_special(EmberTarget *self, const char *path, gboolean is_pipe, GCancellable *cancellable,
             GError **error)
{
  int fd;
  while ((fd = g_open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | (is_pipe ? O_NONBLOCK : 0), 0)) < 0) {
    if (!is_pipe || errno != ENXIO)
      return fail_with(errno, error);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    g_usleep(READER_POLL_MICROSECONDS);
  }
  self->stream = g_unix_output_stream_new(fd, TRUE);
  return TRUE;
}

static gboolean
open_local(EmberTarget *self, const char *path, GCancellable *cancellable, GError **error)
{
  int descriptor = -1;
  self->path = follow_links(path, &descriptor);
  if (descriptor >= 0) {
    self->stream = g_unix_output_stream_new(descriptor, FALSE);
    return TRUE;
  }

  GStatBuf old;
  if (g_stat(path, &old) != 0)
    return errno == ENOENT ? open_temporary(self, NULL, error) : fail_with(errno, error);
  if (S_ISREG(old.st_mode))
    return open_temporary(self, &old, error);
  return open_special(self, path, S_ISFIFO(old.st_mode), cancellable, error);
}

static gboolean
open_remote(EmberTarget *self, GFile *file, GCancellable *cancellable, GError **error)
{
  gboolean is_new = !g_file_query_exists(file, cancellable);
  self->stream =
      (GOutputStream *)(is_new ? g_file_create(file, G_FILE_CREATE_NONE, cancellable, error)
                               : g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable,
                                                error));
  if (self->stream && is_new)
    self->new_remote = g_object_ref(file);
  return self->stream != NULL;
}

EmberTarget *
ember_target_open(GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberTarget) self = g_new0(EmberTarget, 1);
  if (!file) {
    self->stream = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
    return g_steal_pointer(&self);
  }

  g_autoptr(GError) cause = NULL;
  self->name = dup_name(file);
  if (g_file_is_native(file) ? open_local(self, g_file_peek_path(file), cancellable, &cause)
                             : open_remote(self, file, cancellable, &cause))
    return g_steal_pointer(&self);
  ember_target_explain(self, cause, error);
  return NULL;
}

void
ember_target_free(EmberTarget *self)
{
  if (self->stream && !self->is_committed) {
    /* A cancelled close is how GIO is told not to replace a remote file. */
    g_autoptr(GCancellable) cancelled = g_cancellable_new();
    g_cancellable_cancel(cancelled);
    g_output_stream_close(self->stream, cancelled, NULL);
    if (self->temporary)
      g_unlink(self->temporary);
    if (self->new_remote)
      g_file_delete(self->new_remote, NULL, NULL);
  }
  g_clear_object(&self->stream);
  g_clear_object(&self->new_remote);
  g_free(self->name);
  g_free(self->path);
  g_free(self->temporary);
  g_free(self);
}

GOutputStream *
ember_target_get_stream(EmberTarget *self)
{
  return self->stream;
}

static gboolean
complete_temporary(EmberTarget *self, GError **error)
{
  int fd = g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(self->stream));
  g_autofree char *unnamed = g_strdup_printf("/proc/self/fd/%d", fd);
  /* What is replaced must not be lost to a crash before its successor is on the disk. */
  if (g_file_test(self->path, G_FILE_TEST_EXISTS) && fsync(fd) != 0 && errno != EINVAL)
    return fail_with(errno, error);
  if (self->is_unnamed &&
      linkat(AT_FDCWD, unnamed, AT_FDCWD, self->temporary, AT_SYMLINK_FOLLOW) != 0)
    return fail_with(errno, error);
  return TRUE;
}

gboolean
ember_target_commit(EmberTarget *self, GCancellable *cancellable, GError **error)
{
  if (self->temporary && !complete_temporary(self, error))
    return FALSE;
  if (!g_output_stream_close(self->stream, cancellable, error))
    return FALSE;
  if (self->temporary && g_rename(self->temporary, self->path) != 0)
    return fail_with(errno, error);
  self->is_committed = TRUE;
  return TRUE;
}

void
ember_target_explain(EmberTarget *self, const GError *cause, GError **error)
{
  /* GIO puts words about a file descriptor before the system's reason. */
  const char *colon = g_strrstr(cause->message, ": ");
  const char *reason = colon ? colon + 2 : cause->message;
  if (self->name)
    /* Translators: a file's name, then the system's reason. */
    g_set_error(error, cause->domain, cause->code, _("Could not write “%s”: %s"), self->name,
                reason);
  else
    g_set_error(error, cause->domain, cause->code, _("Could not write to standard output: %s"),
                reason);
}

static gboolean
stat_regular(GFile *file, int standard_fd, GStatBuf *info)
{
  if (file && !g_file_peek_path(file))
    return FALSE;
  int status = file ? g_stat(g_file_peek_path(file), info) : fstat(standard_fd, info);
  return status == 0 && S_ISREG(info->st_mode);
}

static gboolean
is_same_file(GFile *output, GFile *input)
{
  GStatBuf written;
  GStatBuf read;
  if (output && !g_file_is_native(output))
    return input && g_file_equal(output, input);
  return stat_regular(output, STDOUT_FILENO, &written) &&
         stat_regular(input, STDIN_FILENO, &read) && written.st_dev == read.st_dev &&
         written.st_ino == read.st_ino;
}

gboolean
ember_target_check_inputs(GFile *output, GFile *const *inputs, guint n_inputs, GError **error)
{
  for (guint i = 0; i < n_inputs; i++) {
    if (!is_same_file(output, inputs[i]))
      continue;
    GFile *named = output ? output : inputs[i];
    g_autofree char *name = named ? dup_name(named) : g_strdup("-");
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("Will not overwrite “%s”, which is the input. Choose another name."), name);
    return FALSE;
  }
  return TRUE;
}
