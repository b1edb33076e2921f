parser_sources += files(
  'ember-editor.c',
  'ember-source-file.c',
  'ember-source-finder.c',
)
