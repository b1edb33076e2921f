/* Markers, states and counters along a ruler, as both the activity card and the Timeline draw them.
 * Rows may be NULL. */
#pragma once

#include "model/time/ember-lanes.h"
#include "widgets/render/time/ember-ruler.h"

typedef struct {
  const EmberProfile *profile;
  const EmberRuler *ruler;
  double y;
  double height;
} EmberBand;

EmberColor ember_color_of_state(const EmberStyle *style, EmberThreadState state);
EmberColor ember_color_of_pauses(const EmberStyle *style);
EmberColor ember_color_of_counters(const EmberStyle *style);

/* With their names, if the band is a row high. */
void ember_band_draw_markers(const EmberBand *band, const EmberStretches *row,
                             EmberDisplayList *list);
/* Over what is there. Where they are too brief to draw singly, they fade with their share. */
void ember_band_draw_pauses(const EmberBand *band, const EmberStretches *row, float opacity,
                            EmberDisplayList *list);
void ember_band_draw_states(const EmberBand *band, const EmberStretches *row,
                            EmberDisplayList *list);
void ember_band_draw_curve(const EmberBand *band, const EmberCurve *curve, gboolean is_filled,
                           EmberDisplayList *list);

/* What those draw at `x`. */
EmberCluster ember_band_pick(const EmberRuler *ruler, const EmberStretches *row, double x);
guint ember_band_pick_point(const EmberRuler *ruler, const EmberCurve *curve, double x);

/* An entry of a legend, in the row whose top is `y`. Returns its width. */
double ember_draw_key(EmberDisplayList *list, double x, double y, EmberColor color,
                      const char *text);
