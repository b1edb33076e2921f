formats += ['folded']
parser_sources += files(
  'ember-folded-line.c',
  'ember-folded-prose.c',
  'ember-folded-scan.c',
)
