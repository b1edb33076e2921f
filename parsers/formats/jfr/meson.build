formats += ['jfr']
parser_sources += files(
  'ember-jfr-async-profiler.c',
  'ember-jfr-events.c',
  'ember-jfr-metadata.c',
  'ember-jfr-pools.c',
  'ember-jfr-stacks.c',
)
