parser_sources += files(
  'ember-detect.c',
  'ember-loader.c',
  'ember-parse.c',
  'ember-parts.c',
  'ember-unknown.c',
)
