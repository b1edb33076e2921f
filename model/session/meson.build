model_sources += files(
  'ember-analysis-history.c',
  'ember-analysis-navigation.c',
  'ember-analysis-worker.c',
  'ember-analysis.c',
)
