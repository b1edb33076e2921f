model_sources += files(
  'ember-kind-votes.c',
  'ember-lack.c',
  'ember-metric-title.c',
  'ember-profile-builder-finish.c',
  'ember-profile-builder-labels.c',
  'ember-profile-builder-markers.c',
  'ember-profile-builder-samples.c',
  'ember-profile-builder-threads.c',
  'ember-profile-builder.c',
  'ember-profile.c',
  'ember-recording.c',
  'ember-units.c',
)
