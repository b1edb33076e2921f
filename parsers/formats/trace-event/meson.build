formats += ['trace-event']
parser_sources += files(
  'ember-trace-markers.c',
  'ember-trace-samples.c',
  'ember-trace-threads.c',
)
