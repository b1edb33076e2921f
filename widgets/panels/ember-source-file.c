/* Finds, reads and opens source files, and nothing that is not plain text. */
#include "widgets/panels/ember-source-file.h"

#include "model/base/ember-text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

/* Bounds the walk when the user picks a folder as wide as their home. */
#define MAX_ENTRIES_WALKED 200000

static gpointer
refuse(GError **error, GIOErrorEnum code, const char *message)
{
  g_set_error_literal(error, G_IO_ERROR, code, message);
  return NULL;
}

static gpointer
refuse_with_errno(GError **error, int number)
{
  if (number == ENOENT || number == ENOTDIR || number == ENAMETOOLONG)
    return refuse(error, G_IO_ERROR_NOT_FOUND, _("The source file was not found."));
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(number),
              /* Translators: %s is the system's reason, such as "Permission denied". */
              _("The source file cannot be read: %s."), g_strerror(number));
  return NULL;
}

/* The pseudo-files of /proc claim to be regular but empty, and reading some has effects. */
static gboolean
is_plain_file(const struct stat *status)
{
  return S_ISREG(status->st_mode) && status->st_size > 0;
}

static GBytes *
read_text(const char *path, GCancellable *cancellable, GError **error)
{
  const char *not_text = _("The source file is not a regular text file.");
  struct stat status;

  /* Checked before opening, which already acts on a device, and again after, in case of a swap. */
  if (stat(path, &status) != 0)
    return refuse_with_errno(error, errno);
  if (!is_plain_file(&status))
    return refuse(error, G_IO_ERROR_NOT_REGULAR_FILE, not_text);
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (descriptor < 0)
    return refuse_with_errno(error, errno);
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(descriptor, TRUE);
  if (fstat(descriptor, &status) != 0 || !is_plain_file(&status))
    return refuse(error, G_IO_ERROR_NOT_REGULAR_FILE, not_text);
  if (status.st_size > EMBER_SOURCE_MAX_BYTES)
    return refuse(error, G_IO_ERROR_MESSAGE_TOO_LARGE, _("The source file is too large to show."));

  g_autofree char *text = g_malloc(status.st_size);
  gsize length = 0;
  if (!g_input_stream_read_all(stream, text, status.st_size, &length, cancellable, error))
    return NULL;
  if (memchr(text, '\0', length))
    return refuse(error, G_IO_ERROR_NOT_REGULAR_FILE, not_text);
  return g_bytes_new_take(g_steal_pointer(&text), length);
}

static char *
dup_line(EmberText line)
{
  line = ember_text_trim(line);
  gsize length = MIN(line.length, EMBER_SOURCE_MAX_LINE);
  while (length > 0 && length < line.length && (line.data[length] & 0xC0) == 0x80)
    length--;
  g_autofree char *spaced = g_strdelimit(g_strndup(line.data, length), "\t", ' ');
  return ember_text_sanitize(ember_text(spaced));
}

static GPtrArray *
split_lines(GBytes *bytes)
{
  gsize size = 0;
  const char *start = g_bytes_get_data(bytes, &size);
  const char *end = start + size;
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

  while (start < end) {
    const char *newline = memchr(start, '\n', end - start);
    g_ptr_array_add(lines, dup_line(ember_text_between(start, newline ? newline : end)));
    start = newline ? newline + 1 : end;
  }
  return lines;
}

/* The parts of `path` after its last "..", which therefore cannot lead out of a folder. */
static GPtrArray *
split_path(const char *path)
{
  g_auto(GStrv) pieces = g_strsplit_set(path, "/\\", -1);
  GPtrArray *parts = g_ptr_array_new_null_terminated(8, g_free, TRUE);
  for (char **piece = pieces; *piece; piece++) {
    if (g_str_equal(*piece, ".."))
      g_ptr_array_set_size(parts, 0);
    else if (**piece && !g_str_equal(*piece, "."))
      g_ptr_array_add(parts, g_strdup(*piece));
  }
  return parts;
}

static guint
count_shared_ending(const GPtrArray *parts, const char *path)
{
  g_autoptr(GPtrArray) others = split_path(path);
  guint count = 0;
  while (count < parts->len && count < others->len &&
         g_str_equal(parts->pdata[parts->len - 1 - count], others->pdata[others->len - 1 - count]))
    count++;
  return count;
}

typedef struct {
  const GPtrArray *parts;
  GPtrArray *folders;
  guint n_entries;
  char *best;
  guint best_count;
  gboolean is_tied;
} Walk;

static void
consider(Walk *walk, const char *path)
{
  guint count = count_shared_ending(walk->parts, path);
  if (count < walk->best_count)
    return;
  walk->is_tied = count == walk->best_count;
  walk->best_count = count;
  g_free(walk->best);
  walk->best = g_strdup(path);
}

static void
walk_folder(Walk *walk, const char *folder)
{
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  const char *name = NULL;

  while (entries && (name = g_dir_read_name(entries)) && walk->n_entries++ < MAX_ENTRIES_WALKED) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
      continue;
    if (S_ISDIR(status.st_mode) && name[0] != '.')
      g_ptr_array_add(walk->folders, g_steal_pointer(&path));
    else if (g_str_equal(name, walk->parts->pdata[walk->parts->len - 1]))
      consider(walk, path);
  }
}

/* NULL if there is none, or if several fit equally well: the wrong text would mislead. */
static char *
find_under(const char *folder, const char *name, gboolean *is_tied, GCancellable *cancellable)
{
  g_autoptr(GPtrArray) parts = split_path(name);
  if (parts->len == 0)
    return NULL;

  /* Usually the folder is a checkout, and an ending of the name leads straight to the file. */
  for (guint first = parts->len > 32 ? parts->len - 32 : 0; first + 1 < parts->len; first++) {
    g_autofree char *ending = g_build_filenamev((char **)parts->pdata + first);
    g_autofree char *path = g_build_filename(folder, ending, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
  }

  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  Walk walk = {.parts = parts, .folders = folders};
  g_ptr_array_add(folders, g_strdup(folder));
  for (guint i = 0; i < folders->len && !g_cancellable_is_cancelled(cancellable); i++)
    walk_folder(&walk, folders->pdata[i]);
  *is_tied = walk.is_tied;
  if (walk.is_tied)
    g_clear_pointer(&walk.best, g_free);
  return walk.best;
}

EmberSourceFile *
ember_source_file_find(const char *name, const char *folder, GCancellable *cancellable,
                       GError **error)
{
  g_autofree char *local = g_filename_from_uri(name, NULL, NULL);
  if (local)
    name = local;

  gboolean is_tied = FALSE;
  g_autofree char *found = folder ? find_under(folder, name, &is_tied, cancellable) : NULL;
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (is_tied && !g_file_test(name, G_FILE_TEST_EXISTS))
    return refuse(error, G_IO_ERROR_NOT_FOUND,
                  _("Several files in the folder have this name. Choose a narrower one."));

  g_autofree char *path = g_canonicalize_filename(found ? found : name, NULL);
  g_autoptr(GBytes) text = read_text(path, cancellable, error);
  if (!text)
    return NULL;

  EmberSourceFile *self = g_new(EmberSourceFile, 1);
  self->path = g_steal_pointer(&path);
  self->lines = split_lines(text);
  return self;
}

void
ember_source_file_free(EmberSourceFile *self)
{
  g_free(self->path);
  g_ptr_array_unref(self->lines);
  g_free(self);
}

const char *
ember_source_file_get_line(const EmberSourceFile *self, guint32 line)
{
  return line >= 1 && line <= self->lines->len ? self->lines->pdata[line - 1] : NULL;
}

gboolean
ember_source_file_open(const EmberSourceFile *self, GAppLaunchContext *context, GError **error)
{
  /* It may have been replaced since it was read. */
  g_autoptr(GBytes) text = read_text(self->path, NULL, error);
  if (!text)
    return FALSE;

  g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", FALSE);
  if (!editor) {
    refuse(error, G_IO_ERROR_NOT_SUPPORTED, _("No text editor is installed."));
    return FALSE;
  }
  g_autoptr(GFile) file = g_file_new_for_path(self->path);
  GList files = {.data = file};
  return g_app_info_launch(editor, &files, context, error);
}
