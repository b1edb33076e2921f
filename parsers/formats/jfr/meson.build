formats += ['jfr']
parser_sources += files(
  'ember-jfr-async-profiler.c',
  'ember-jfr-calls.c',
  'ember-jfr-decoder.c',
  'ember-jfr-details.c',
  'ember-jfr-events.c',
  'ember-jfr-kinds.c',
  'ember-jfr-labels.c',
  'ember-jfr-markers.c',
  'ember-jfr-metadata.c',
  'ember-jfr-pools.c',
  'ember-jfr-stacks.c',
)
