#include "tests/native/ember-test-debuginfod.h"

static gpointer
serve(gpointer data)
{
  EmberTestDebuginfod *self = data;
  GSocketConnection *connection;

  while ((connection = g_socket_listener_accept(self->listener, NULL, self->stop, NULL))) {
    GOutputStream *out = g_io_stream_get_output_stream(G_IO_STREAM(connection));
    char request[4096] = "";

    self->n_requests++;
    g_input_stream_read(g_io_stream_get_input_stream(G_IO_STREAM(connection)), request,
                        sizeof request - 1, NULL, NULL);
    gboolean is_found = strstr(request, self->request) != NULL;
    gsize size = is_found ? self->length : 0;
    g_output_stream_printf(out, NULL, NULL, NULL,
                           "HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n",
                           is_found ? "200 OK" : "404 Not Found", size);
    g_output_stream_write_all(out, self->file, size, NULL, NULL, NULL);
    g_object_unref(connection);
  }
  return NULL;
}

EmberTestDebuginfod *
ember_test_debuginfod_new(const char *build_id, const char *path)
{
  EmberTestDebuginfod *self = g_new0(EmberTestDebuginfod, 1);
  g_autoptr(GSocketAddress) loopback = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_autoptr(GSocketAddress) bound = NULL;

  self->listener = g_socket_listener_new();
  self->stop = g_cancellable_new();
  self->request = g_strconcat(build_id, "/debuginfo", NULL);
  g_assert_true(g_file_get_contents(path, &self->file, &self->length, NULL));
  g_assert_true(g_socket_listener_add_address(self->listener, loopback, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  g_autofree char *url = g_strdup_printf(
      "http://127.0.0.1:%u", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
  g_setenv("DEBUGINFOD_URLS", url, TRUE);
  g_setenv("no_proxy", "*", TRUE);
  self->thread = g_thread_new("server", serve, self);
  return self;
}

void
ember_test_debuginfod_free(EmberTestDebuginfod *self)
{
  g_unsetenv("DEBUGINFOD_URLS");
  g_cancellable_cancel(self->stop);
  g_thread_join(self->thread);
  g_object_unref(self->listener);
  g_object_unref(self->stop);
  g_free(self->request);
  g_free(self->file);
  g_free(self);
}
