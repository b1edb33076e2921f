formats += ['perf-data', 'perf-script']
parser_sources += files(
  'ember-perf-event.c',
  'ember-perf-frames.c',
  'ember-perf-line.c',
  'ember-perf-process.c',
  'ember-perf-scan.c',
  'ember-perf-stacks.c',
)
