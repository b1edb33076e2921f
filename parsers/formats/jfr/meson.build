formats += ['jfr']
parser_sources += files(
  'ember-jfr-async-profiler.c',
  'ember-jfr-batches.c',
  'ember-jfr-details.c',
  'ember-jfr-events.c',
  'ember-jfr-labels.c',
  'ember-jfr-markers.c',
  'ember-jfr-metadata.c',
  'ember-jfr-pools.c',
  'ember-jfr-stacks.c',
)
