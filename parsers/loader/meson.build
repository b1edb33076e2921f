parser_sources += files(
  'ember-detect.c',
  'ember-loader.c',
  'ember-unknown.c',
)
