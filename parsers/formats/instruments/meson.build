formats += ['instruments']
parser_sources += files(
  'ember-xctrace.c',
)
