#include "parsers/source/ember-source-file.h"

#include "parsers/io/ember-archive.h"
#include "parsers/native/ember-regular-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static gboolean
is_member(const char *path, gpointer member)
{
  return g_str_equal(path, member);
}

static GBytes *
read_member(const char *path, const char *member)
{
  struct stat status;
  int fd = ember_regular_file_open(path, &status);
  GBytes *content =
      fd >= 0 ? ember_zip_search(fd, is_member, (gpointer)member, EMBER_SOURCE_MAX_BYTES) : NULL;

  if (fd >= 0)
    close(fd);
  return content;
}

static gpointer
refuse(GError **error, GIOErrorEnum code, const char *message)
{
  g_set_error_literal(error, G_IO_ERROR, code, message);
  return NULL;
}

static GBytes *
read_text(const char *path, const char *member, struct stat *status, GError **error)
{
  if (stat(path, status) != 0 || access(path, R_OK) != 0) {
    int number = errno;

    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(number),
                /* Translators: %s is the system's reason, such as "Permission denied". */
                _("The source file cannot be read: %s."), g_strerror(number));
    return NULL;
  }
  gboolean is_large = !member && status->st_size > EMBER_SOURCE_MAX_BYTES;
  g_autoptr(GBytes) content = member     ? read_member(path, member)
                              : is_large ? NULL
                                         : ember_regular_file_read(path);
  EmberText text = content ? ember_bytes_get_text(content) : (EmberText){0};

  if (is_large || text.length > EMBER_SOURCE_MAX_BYTES)
    return refuse(error, G_IO_ERROR_MESSAGE_TOO_LARGE, _("The source file is too large to show."));
  if (!text.length || memchr(text.data, '\0', text.length))
    return refuse(error, G_IO_ERROR_NOT_REGULAR_FILE,
                  _("The source file is not a regular text file."));
  return g_steal_pointer(&content);
}

static char *
dup_line(EmberText line)
{
  line = ember_text_trim_end(line);
  gsize length = MIN(line.length, EMBER_SOURCE_MAX_LINE);
  while (length > 0 && length < line.length && (line.data[length] & 0xC0) == 0x80)
    length--;

  g_autofree char *kept = g_strndup(line.data, length);
  g_auto(GStrv) pieces = g_strsplit(kept, "\t", -1);
  for (char **piece = pieces; *piece; piece++) {
    g_autofree char *raw = *piece;
    *piece = ember_text_sanitize(ember_text(raw));
  }
  g_autofree char *clean = g_strjoinv("\t", pieces);
  return g_strconcat(clean, length < line.length ? "…" : "", NULL);
}

static GPtrArray *
split_lines(EmberText text)
{
  GPtrArray *lines = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  const char *end = text.data + text.length;
  const char *start =
      text.data + (ember_text_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);

  while (start < end) {
    const char *newline = memchr(start, '\n', end - start);
    g_ptr_array_add(lines, dup_line(ember_text_between(start, newline ? newline : end)));
    start = newline ? newline + 1 : end;
  }
  return lines;
}

EmberSourceFile *
ember_source_file_read(const char *path, const char *member, GError **error)
{
  struct stat status;
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autoptr(GBytes) content = read_text(absolute, member, &status, error);

  if (!content)
    return NULL;
  EmberSourceFile *self = g_atomic_rc_box_new0(EmberSourceFile);
  self->path = g_strconcat(absolute, member ? "!/" : NULL, member, NULL);
  self->is_in_archive = member != NULL;
  self->modified = member ? 0 : status.st_mtime;
  self->lines = split_lines(ember_bytes_get_text(content));
  return self;
}

EmberSourceFile *
ember_source_file_new(char *path, const char *text)
{
  EmberSourceFile *self = g_atomic_rc_box_new0(EmberSourceFile);

  self->path = path;
  self->is_in_archive = TRUE;
  self->lines = split_lines(ember_text(text));
  return self;
}

EmberSourceFile *
ember_source_file_ref(EmberSourceFile *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_file(gpointer data)
{
  EmberSourceFile *self = data;

  g_free(self->path);
  g_ptr_array_unref(self->lines);
}

void
ember_source_file_unref(EmberSourceFile *self)
{
  g_atomic_rc_box_release_full(self, clear_file);
}

char *
ember_source_file_dup_line(const EmberSourceFile *self, guint32 line)
{
  return line >= 1 && line <= self->lines->len
             ? ember_text_sanitize(ember_text_trim(ember_text(self->lines->pdata[line - 1])))
             : NULL;
}

/* Files for the JVM */

char *
ember_source_file_dup_package(const EmberSourceFile *self)
{
  GString *package = g_string_new(NULL);

  /* Scala's clauses add up. */
  for (guint i = 0; i < self->lines->len; i++) {
    const char *line = self->lines->pdata[i];

    if (!g_str_has_prefix(line, "package "))
      continue;
    line += strlen("package ");
    line += strspn(line, " ");
    line += g_str_has_prefix(line, "object ") ? strlen("object ") : 0;
    g_string_append(package, package->len ? "." : "");
    g_string_append_len(package, line, (gssize)strcspn(line, " \t;:{/"));
  }
  g_string_replace(package, "`", "", 0);
  return g_string_free(package, FALSE);
}

gboolean
ember_source_file_declares(const EmberSourceFile *self, const char *class_name)
{
  g_autofree char *base = g_path_get_basename(self->path);
  g_autofree char *stem = g_strndup(base, strcspn(base, "."));
  /* Kotlin puts a file's functions into a class of their own. */
  g_autofree char *facade = g_strdup_printf("%c%sKt", g_ascii_toupper(*stem), stem + !!*stem);

  if (g_str_equal(stem, class_name) ||
      (g_str_has_suffix(base, ".kt") && g_str_equal(facade, class_name)))
    return TRUE;

  /* Only outermost classes start at the margin. */
  g_autofree char *name = g_regex_escape_string(class_name, -1);
  g_autofree char *pattern = g_strdup_printf(
      "^(?:[\\w@-]\\S* +)*(?:class|interface|enum|record|object|trait) +%s(?![\\w$])", name);
  g_autoptr(GRegex) declaration = g_regex_new(pattern, 0, 0, NULL);
  for (guint i = 0; declaration && i < self->lines->len; i++)
    if (strstr(self->lines->pdata[i], class_name) &&
        g_regex_match(declaration, self->lines->pdata[i], 0, NULL))
      return TRUE;
  return FALSE;
}
