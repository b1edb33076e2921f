/* The client library brings in curl and all that it needs, so it is loaded only when asked for. */
#include "parsers/native/ember-debuginfod.h"

#include "model/base/ember-error.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"
#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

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
  void *library = servers && *servers ? dlopen(LIBRARY, RTLD_LAZY | RTLD_NODELETE) : NULL;
  debuginfod_client *client = library ? FUNCTION(library, debuginfod_begin)() : NULL;
  char *path = NULL;
  int fd;

  if (!client) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        servers && *servers ? _("libdebuginfod is not installed")
                                            : _("DEBUGINFOD_URLS names no server"));
    return NULL;
  }
  FUNCTION(library, debuginfod_set_progressfn)(client, should_stop);
  if (cancellable)
    g_cancellable_push_current(cancellable);
  fd = (which == EMBER_DEBUGINFOD_EXECUTABLE ? FUNCTION(library, debuginfod_find_executable)
                                             : FUNCTION(library, debuginfod_find_debuginfo))(
      client, (const guchar *)build_id, 0, &path);
  if (cancellable)
    g_cancellable_pop_current(cancellable);
  FUNCTION(library, debuginfod_end)(client);
  dlclose(library);
  if (fd >= 0)
    close(fd);
  else if (fd != -ENOENT)
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(-fd), g_strerror(-fd));
  return fd >= 0 ? path : NULL;
}
