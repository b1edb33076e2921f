formats = ['jfr', 'pprof']

parser_sources += files(
  'jfr/ember-jfr-async-profiler.c',
  'jfr/ember-jfr-events.c',
  'jfr/ember-jfr-metadata.c',
  'jfr/ember-jfr-pools.c',
  'jfr/ember-jfr-stacks.c',
  'pprof/ember-pprof-labels.c',
  'pprof/ember-pprof-measures.c',
  'pprof/ember-pprof-stacks.c',
  'pprof/ember-pprof-tables.c',
)
