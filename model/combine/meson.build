model_sources += files(
  'ember-compare.c',
  'ember-function-join.c',
  'ember-function-match.c',
  'ember-merge.c',
  'ember-metric-match.c',
  'ember-profile-copy.c',
  'ember-reverse.c',
  'ember-snapshot.c',
)
