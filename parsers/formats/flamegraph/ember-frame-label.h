/* The text that flame graphs give each frame: `NAME (COUNT UNIT, PERCENT%)`. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct {
  EmberText name;
  EmberDecimal count;
  EmberText unit;
  EmberDecimal percent;
  gboolean is_differential; /* it also states a change */
} EmberFrameLabel;

/* FALSE unless the whole text is a label. The parts point into `text`. */
gboolean ember_frame_label_parse(EmberText text, EmberFrameLabel *label);

/* Whether it could be the label of the frame that holds all others. */
gboolean ember_frame_label_is_root(const EmberFrameLabel *label);

/* Adds the metric that labels in `unit` count. `factor` turns their counts into its values. */
guint ember_frame_label_add_metric(EmberProfileBuilder *builder, EmberText unit, gint64 *factor);
/* The count as such a value. FALSE on overflow. */
gboolean ember_frame_label_get_weight(const EmberFrameLabel *label, gint64 factor,
                                      EmberDecimal *weight);
