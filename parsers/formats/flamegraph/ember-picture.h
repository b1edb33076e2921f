/* What the readers of finished graphs share. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* `frame` as a frame of the kind that the picture states, unless that is unknown. */
EmberFrameId ember_picture_restate_kind(EmberProfileBuilder *builder, EmberFrameId frame,
                                        EmberKind kind);

/* The kind of frame that async-profiler numbers `type`, since its version 2.8. */
EmberKind ember_picture_kind_of_type(gint64 type);

void ember_picture_note_dropped_frames(EmberProfileBuilder *builder);
void ember_picture_note_differential(EmberProfileBuilder *builder);
void ember_picture_warn_of_missing_count(EmberProfileBuilder *builder, guint64 line);
/* Returns FALSE. */
gboolean ember_picture_refuse_empty(GError **error);
