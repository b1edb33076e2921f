formats += ['callgrind']
parser_sources += files(
  'ember-callgrind-events.c',
)
