export_sources += files(
  'ember-export-options.c',
  'ember-sink.c',
  'ember-svg.c',
  'ember-target.c',
)
