#include "app/sources/ember-stoppable-stream.h"

G_DECLARE_FINAL_TYPE(EmberStoppableStream, ember_stoppable_stream, EMBER, STOPPABLE_STREAM,
                     GFilterInputStream)

struct _EmberStoppableStream {
  GFilterInputStream parent_instance;

  GCancellable *stop; /* the object's data holds the reference */
};

G_DEFINE_FINAL_TYPE(EmberStoppableStream, ember_stoppable_stream, G_TYPE_FILTER_INPUT_STREAM)

static void
pass_on(GCancellable *cancellable, gpointer stop)
{
  g_cancellable_cancel(stop);
}

static gssize
read_until_stopped(GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                   GError **error)
{
  GInputStream *base = G_FILTER_INPUT_STREAM(stream)->base_stream;
  GCancellable *stop = EMBER_STOPPABLE_STREAM(stream)->stop;
  gulong handler =
      cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(pass_on), stop, NULL) : 0;
  gssize count =
      g_cancellable_is_cancelled(stop) ? -1 : g_input_stream_read(base, buffer, size, stop, error);

  g_cancellable_disconnect(cancellable, handler);
  if (count >= 0 || !g_cancellable_is_cancelled(stop))
    return count;
  g_clear_error(error);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? -1 : 0;
}

static void
ember_stoppable_stream_class_init(EmberStoppableStreamClass *klass)
{
  G_INPUT_STREAM_CLASS(klass)->read_fn = read_until_stopped;
}

static void
ember_stoppable_stream_init(EmberStoppableStream *self)
{
}

GInputStream *
ember_stoppable_stream_new(GInputStream *base, GCancellable *stop)
{
  EmberStoppableStream *self =
      g_object_new(ember_stoppable_stream_get_type(), "base-stream", base, NULL);

  self->stop = stop;
  g_object_set_data_full(G_OBJECT(self), "stop", g_object_ref(stop), g_object_unref);
  return G_INPUT_STREAM(self);
}
