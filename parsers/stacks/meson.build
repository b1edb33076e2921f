# Folded stacks come last, as they match almost anything.
formats += ['perf-data', 'perf-script', 'folded']
parser_sources += files(
  'ember-folded-line.c',
  'ember-folded-prose.c',
  'ember-folded-scan.c',
  'perf/ember-perf-event.c',
  'perf/ember-perf-frames.c',
  'perf/ember-perf-line.c',
  'perf/ember-perf-process.c',
  'perf/ember-perf-scan.c',
  'perf/ember-perf-stacks.c',
)
