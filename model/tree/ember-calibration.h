/* What the two sides of a comparison say about each other before any filter but their ranges, so
 * that focusing on what changed does not make the change look like a longer recording. */
#pragma once

#include "model/tree/ember-call-tree.h"
#include "model/tree/ember-noise.h"

typedef struct {
  const EmberMetric *metric;
  EmberRange range;
  const EmberWindows *windows; /* or NULL */
  EmberRecording recording;
  double omitted; /* the weight of the frames that a picture left out, which may be anyone's */
} EmberComparedSide;

typedef struct {
  EmberComparedSide sides[2];
  EmberNoise noise;
  EmberScale scale;
  /* The ratio by which the profile as a whole grew or shrank, beyond what sampling rates and the
   * numbers of runs explain; 1 if chance could have done that. */
  double even_change;
  gboolean lacks_side; /* a range holds no samples */
} EmberCalibration;

/* The `metric` and `range` of both sides must be set. */
void ember_calibration_run(EmberCalibration *self, const EmberProfile *profile);

/* The sample's weight on both sides. */
EmberPair ember_calibration_weigh(const EmberCalibration *self, const EmberProfile *profile,
                                  EmberSampleId sample);
/* The weight of one of a side's several runs, counted from 0. */
double ember_calibration_weigh_run(const EmberCalibration *self, const EmberProfile *profile,
                                   guint side, guint run);
