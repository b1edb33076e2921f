/* Puts what was found out about addresses into a profile. */
#pragma once

#include "model/profile/ember-profile-builder.h"
#include "parsers/native/ember-finder.h"

typedef struct _EmberNativeFrames EmberNativeFrames;

/* Borrows `builder`. With `names_like_perf`, functions are demangled without their parameters. */
EmberNativeFrames *ember_native_frames_new(EmberProfileBuilder *builder, gboolean names_like_perf);
void ember_native_frames_free(EmberNativeFrames *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberNativeFrames, ember_native_frames_free)

/* Where some frames are. */
typedef struct {
  const char *module;
  EmberKind kind; /* of the outermost */
  guint32 mapping;
  guint64 address;
} EmberNativePlace;

/* Appends an EmberFrameId to `frames` for each of `source`, both innermost first. All text must
 * stay where it is for as long as `self` lives. */
void ember_native_frames_add(EmberNativeFrames *self, const EmberNativePlace *place,
                             const EmberSourceFrame *source, guint n_source, GArray *frames);

/* Says in notes which modules lack symbols, and what the finder could not do or check. */
void ember_native_explain_gaps(EmberProfileBuilder *builder, EmberFinder *finder);
