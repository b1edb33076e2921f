formats += ['trace-event']
parser_sources += files(
  'ember-trace-samples.c',
  'ember-trace-threads.c',
)
