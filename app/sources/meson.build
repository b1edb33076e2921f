window_sources += files(
  'ember-file-state.c',
  'ember-source.c',
)
