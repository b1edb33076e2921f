cli_sources += files(
  'ember-arguments.c',
  'ember-cli.c',
  'ember-command.c',
  'ember-json-report.c',
  'ember-load-arguments.c',
  'ember-query-arguments.c',
  'ember-report-command.c',
  'ember-report-json.c',
  'ember-report-text.c',
  'ember-text-table.c',
)
