cli_sources += files(
  'ember-arguments.c',
  'ember-command-line.c',
  'ember-export-fields.c',
  'ember-load-fields.c',
)
