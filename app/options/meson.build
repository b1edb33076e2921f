cli_sources += files(
  'ember-arguments.c',
  'ember-command-line.c',
  'ember-load-arguments.c',
  'ember-query-arguments.c',
)
