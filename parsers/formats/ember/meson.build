formats += ['ember']
parser_sources += files(
  'ember-coder.c',
  'ember-invariants.c',
  'ember-tables.c',
)
