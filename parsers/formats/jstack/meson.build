formats += ['jstack']
parser_sources += files(
  'ember-jstack-locks.c',
)
