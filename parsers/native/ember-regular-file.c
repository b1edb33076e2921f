#include "parsers/native/ember-regular-file.h"

#include <fcntl.h>
#include <unistd.h>

#define LARGEST_READ (1024 * 1024 * 1024)

int
ember_regular_file_open(const char *path, struct stat *status)
{
  int fd;

  if (stat(path, status) != 0 || !S_ISREG(status->st_mode) || status->st_size == 0)
    return -1;
  fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (fd >= 0 && (fstat(fd, status) != 0 || !S_ISREG(status->st_mode))) {
    close(fd);
    return -1;
  }
  return fd;
}

GBytes *
ember_regular_file_read(const char *path)
{
  struct stat status;
  int fd = ember_regular_file_open(path, &status);
  char *content = fd >= 0 && status.st_size <= LARGEST_READ ? g_malloc(status.st_size + 1) : NULL;
  gssize length = content ? read(fd, content, status.st_size) : -1;

  if (fd >= 0)
    close(fd);
  if (length <= 0) {
    g_free(content);
    return NULL;
  }
  content[length] = '\0';
  return g_bytes_new_take(content, length);
}

GBytes *
ember_regular_file_map(const char *path)
{
  struct stat status;
  int fd = ember_regular_file_open(path, &status);
  g_autoptr(GMappedFile) file = fd >= 0 ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;

  if (fd >= 0)
    close(fd);
  return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file) : NULL;
}
