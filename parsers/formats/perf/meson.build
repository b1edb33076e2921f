formats += ['perf-data', 'perf-script']
parser_sources += files(
  'ember-perf-chains.c',
  'ember-perf-event.c',
  'ember-perf-file.c',
  'ember-perf-frames.c',
  'ember-perf-info.c',
  'ember-perf-line.c',
  'ember-perf-locations.c',
  'ember-perf-metrics.c',
  'ember-perf-modules.c',
  'ember-perf-process.c',
  'ember-perf-recording.c',
  'ember-perf-sample.c',
  'ember-perf-scan.c',
  'ember-perf-stacks.c',
  'ember-perf-switches.c',
  'ember-perf-tasks.c',
)
