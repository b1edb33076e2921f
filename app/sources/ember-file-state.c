#include "app/sources/ember-file-state.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Linux refuses a read lease on a file that anyone has open for writing. */
static gboolean
has_writer(int descriptor)
{
  /* A writer that arrives during the lease raises a signal. Unlike SIGIO, this one is ignored. */
  if (fcntl(descriptor, F_SETSIG, SIGURG) != 0)
    return FALSE;
  if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0)
    return errno == EAGAIN;
  fcntl(descriptor, F_SETLEASE, F_UNLCK);
  return FALSE;
}

static EmberFileState
get_state(const char *path)
{
  /* Merely opening a pipe would disturb its writer. */
  int descriptor =
      path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  EmberFileState state = 0;
  char last;

  if (descriptor < 0)
    return state;
  if (has_writer(descriptor))
    state |= EMBER_FILE_HAS_WRITER;
  if (lseek(descriptor, -1, SEEK_END) >= 0 && read(descriptor, &last, 1) == 1 && last != '\n')
    state |= EMBER_FILE_ENDS_MID_LINE;
  close(descriptor);
  return state;
}

EmberFileState
ember_files_get_state(const GPtrArray *files)
{
  EmberFileState state = 0;

  for (guint i = 0; i < files->len; i++)
    state |= get_state(g_file_peek_path(files->pdata[i]));
  return state;
}
