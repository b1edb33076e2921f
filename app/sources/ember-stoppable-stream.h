/* A stream that can be told to end early, even while a read is waiting. */
#pragma once

#include <gio/gio.h>

/* The bytes of `base`, up to the moment when `stop` is cancelled. */
GInputStream *ember_stoppable_stream_new(GInputStream *base, GCancellable *stop);
