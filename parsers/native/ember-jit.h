/* Names for code that a runtime compiled while it ran, from the files that it wrote for perf. */
#pragma once

#include "parsers/native/ember-dwarf.h"

typedef struct _EmberJit EmberJit;

/* Both take `content`. A map, /tmp/perf-PID.map, has no times, so its later lines win. */
EmberJit *ember_jit_new_from_map(GBytes *content);
/* jit-PID.dump; NULL if it is none. `has_same_clock` says that the samples' times are of
 * CLOCK_MONOTONIC, as the dump's are. Otherwise later code wins here too. */
EmberJit *ember_jit_new_from_dump(GBytes *content, gboolean has_same_clock);
void ember_jit_free(EmberJit *self);

/* The piece of code at `address` at `time`, or EMBER_NONE. Narrows [`since`, `until`) to when that
 * holds. */
guint32 ember_jit_find(EmberJit *self, guint64 address, gint64 time, gint64 *since, gint64 *until);
EmberSourceFrame ember_jit_describe(EmberJit *self, guint32 code, guint64 address);
/* Whether the file cannot tell which of several functions was at `address` when. */
gboolean ember_jit_is_ambiguous(EmberJit *self, guint32 code, guint64 address);
