cli_sources += files(
  'ember-file-state.c',
  'ember-recording.c',
  'ember-source.c',
  'ember-stoppable-stream.c',
)
