export_sources += files(
  'ember-sink.c',
  'ember-target.c',
)
