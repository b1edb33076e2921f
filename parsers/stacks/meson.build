# Folded stacks come last, as they match almost anything.
formats += ['perf-data', 'perf-script', 'folded']
parser_sources += files(
  'ember-folded-line.c',
  'ember-folded-scan.c',
  'ember-perf-frames.c',
  'ember-perf-line.c',
  'ember-perf-process.c',
  'ember-perf-scan.c',
  'ember-perf-stacks.c',
)
