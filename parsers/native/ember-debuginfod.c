/* The client library brings in curl and all that it needs, so it is loaded only when asked for. */
#include "parsers/native/ember-debuginfod.h"

#include "model/base/ember-error.h"
#include "model/base/ember-library.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"
#define FUNCTIONS(X) X(begin) X(end) X(set_progressfn) X(find_executable) X(find_debuginfo)
#define LIBRARY_SYMBOL(name) debuginfod_##name

EMBER_DEFINE_LIBRARY(LIBRARY, FUNCTIONS)

/* A fetch runs on its caller's thread. */
static int
should_stop(debuginfod_client *client, long done, long total)
{
  return g_cancellable_is_cancelled(g_cancellable_get_current());
}

char *
ember_debuginfod_fetch(const char *build_id, EmberDebuginfodFile which, GCancellable *cancellable,
                       GError **error)
{
  const char *servers = g_getenv("DEBUGINFOD_URLS");
  debuginfod_client *client = servers && *servers && has_library() ? lib.begin() : NULL;
  char *path = NULL;
  int fd;

  if (!client) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        servers && *servers ? _("libdebuginfod is not installed")
                                            : _("DEBUGINFOD_URLS names no server"));
    return NULL;
  }
  lib.set_progressfn(client, should_stop);
  if (cancellable)
    g_cancellable_push_current(cancellable);
  fd = (which == EMBER_DEBUGINFOD_EXECUTABLE ? lib.find_executable : lib.find_debuginfo)(
      client, (const guchar *)build_id, 0, &path);
  if (cancellable)
    g_cancellable_pop_current(cancellable);
  lib.end(client);
  if (fd >= 0)
    close(fd);
  else if (fd != -ENOENT)
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(-fd), g_strerror(-fd));
  return fd >= 0 ? path : NULL;
}
