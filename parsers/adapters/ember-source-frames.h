/* Frames for formats that give the source position of each address. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberSourceFrames EmberSourceFrames;

EmberSourceFrames *ember_source_frames_new(EmberProfileBuilder *builder);
void ember_source_frames_free(EmberSourceFrames *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourceFrames, ember_source_frames_free)

/* Inlining spreads a function's addresses over several files, which must not split it. So it keeps
 * the file that it is first seen with, and lines in any other file are dropped. */
EmberFrameId ember_source_frames_add(EmberSourceFrames *self, const EmberFunctionInfo *info,
                                     gint64 line);
