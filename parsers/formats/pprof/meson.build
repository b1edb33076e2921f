formats += ['pprof']
parser_sources += files(
  'ember-pprof-labels.c',
  'ember-pprof-measures.c',
  'ember-pprof-stacks.c',
  'ember-pprof-tables.c',
)
