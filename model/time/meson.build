model_sources += files(
  'ember-activity.c',
  'ember-ancestry.c',
  'ember-calls.c',
  'ember-heat-map.c',
  'ember-minima.c',
  'ember-sampling.c',
  'ember-timeline.c',
)
