model_sources += files(
  'ember-analysis-history.c',
  'ember-analysis-leaf.c',
  'ember-analysis-navigation.c',
  'ember-analysis-notes.c',
  'ember-analysis-worker.c',
  'ember-analysis.c',
  'ember-field.c',
  'ember-note-map.c',
  'ember-note.c',
  'ember-style.c',
  'ember-view-fit.c',
  'ember-view-state.c',
)
