/* Buffered writing to a stream, and to a file that is replaced only on success.
 *
 * Failure is sticky: a writer puts without checking, and looks at ember_sink_is_open() only to
 * leave a long loop early. */
#pragma once

#include <gio/gio.h>
#include <string.h>

typedef struct _EmberSink EmberSink;

EmberSink *ember_sink_new(GOutputStream *stream, GCancellable *cancellable);
/* A regular file is written beside its target and moved over it by ember_sink_finish(). Devices
 * and pipes are written straight through. A NULL `file` is standard output. Errors name it. */
EmberSink *ember_sink_new_for_file(GFile *file, GCancellable *cancellable, GError **error);
/* Without a successful finish, this leaves an existing file as it was. */
void ember_sink_free(EmberSink *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSink, ember_sink_free)

/* A sink that holds what is put until it is joined, so that another thread can write what comes
 * later. Joining frees it. */
EmberSink *ember_sink_fork(EmberSink *self);
void ember_sink_join(EmberSink *self, EmberSink *forked);

/* Writes what is buffered and reports the first failure. A given stream stays open. */
gboolean ember_sink_finish(EmberSink *self, GError **error);
/* FALSE once failed or cancelled. */
gboolean ember_sink_is_open(EmberSink *self);

/* The free part of the buffer, with which every sink starts. */
typedef struct {
  char *next;
  char *end;
} EmberSinkRoom;

void ember_sink_write_large(EmberSink *self, const void *data, gsize length);

/* Inline, like the next, as most pieces are a few bytes whose length is known when compiling. */
static inline void
ember_sink_write(EmberSink *self, const void *data, gsize length)
{
  EmberSinkRoom *room = (EmberSinkRoom *)self;

  if (G_UNLIKELY(length > (gsize)(room->end - room->next))) {
    ember_sink_write_large(self, data, length);
  } else if (length > 0) {
    memcpy(room->next, data, length);
    room->next += length;
  }
}

static inline void
ember_sink_put(EmberSink *self, const char *text)
{
  ember_sink_write(self, text, strlen(text));
}

/* Not for floating point, which would follow the locale. */
void ember_sink_printf(EmberSink *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* `value` / 10^`decimals`, exactly. */
void ember_sink_put_number(EmberSink *self, gint64 value, guint decimals);
/* With at most `places` decimals. */
void ember_sink_put_double(EmberSink *self, double value, guint places);
/* Any bytes, as XML text or the inside of an attribute. */
void ember_sink_put_xml(EmberSink *self, const char *text);
/* From now on, that writes all but ASCII as character references. */
void ember_sink_keep_xml_ascii(EmberSink *self);
/* UTF-8, as a JSON string with its quotes. */
void ember_sink_put_json(EmberSink *self, const char *text);
