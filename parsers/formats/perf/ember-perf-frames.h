/* Turns the frame lines of `perf script` text into a profile's frames. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/formats/perf/ember-perf-line.h"
#include "parsers/io/ember-digest-cache.h"

/* A sample's frames, innermost first. Starts all zero. */
typedef struct {
  EmberFrameId *ids;
  gsize length;
  gsize capacity;
} EmberPerfFrameList;

static inline void
ember_perf_frame_list_append(EmberPerfFrameList *self, EmberFrameId id)
{
  if (self->length == self->capacity) {
    self->capacity = self->capacity * 2 + 64;
    self->ids = g_renew(EmberFrameId, self->ids, self->capacity);
  }
  self->ids[self->length++] = id;
}

typedef struct _EmberPerfFrames EmberPerfFrames;

/* Borrows `builder`, and `list`, to which it appends. */
EmberPerfFrames *ember_perf_frames_new(EmberProfileBuilder *builder, EmberPerfFrameList *list,
                                       gboolean keep_addresses);
void ember_perf_frames_free(EmberPerfFrames *self);

/* What to look a line up by. Callers are at the few addresses that calls return to, so their text
 * repeats. The innermost frame is anywhere in its function, and goes by its fields. */
EmberDigest ember_perf_frames_digest(EmberText line, gboolean is_innermost);
/* Looks up lines that were read before. Unlike the rest, this may run on any thread at any time. */
void ember_perf_frames_find_all(const EmberPerfFrames *self, EmberDigestBatch *lines);
/* Reads `line`, and `below` too if that is its source line. `known` is what the look-up found for
 * `line`, or EMBER_NONE. Returns how many lines it took: 0 if `line` is no frame. */
guint ember_perf_frames_read(EmberPerfFrames *self, EmberText line, EmberFrameId known,
                             EmberText below);
/* Appends what a line with these fields would give. */
void ember_perf_frames_add(EmberPerfFrames *self, const EmberPerfFrame *frame);
/* Appends the inlined frames that still wait for a real one. */
void ember_perf_frames_flush(EmberPerfFrames *self);
/* Whether any frame so far came with its module. */
gboolean ember_perf_frames_have_modules(const EmberPerfFrames *self);

/* EMBER_KIND_KERNEL, EMBER_KIND_JIT or EMBER_KIND_UNKNOWN. */
EmberKind ember_perf_get_module_kind(EmberText module);
