model_sources += files(
  'ember-activity.c',
  'ember-ancestry.c',
  'ember-calls.c',
  'ember-curve.c',
  'ember-heat-map.c',
  'ember-lanes.c',
  'ember-minima.c',
  'ember-sampling.c',
  'ember-states.c',
  'ember-stretches.c',
  'ember-timeline.c',
)
