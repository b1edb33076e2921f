/* A debuginfod server on the loopback address, which DEBUGINFOD_URLS names while it runs. */
#pragma once

#include <gio/gio.h>

typedef struct {
  _Atomic guint n_requests;

  /*< private >*/
  GSocketListener *listener;
  GCancellable *stop;
  GThread *thread;
  char *request;
  char *file;
  gsize length;
} EmberTestDebuginfod;

/* It has one debug file, the one at `path`. */
EmberTestDebuginfod *ember_test_debuginfod_new(const char *build_id, const char *path);
void ember_test_debuginfod_free(EmberTestDebuginfod *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTestDebuginfod, ember_test_debuginfod_free)
