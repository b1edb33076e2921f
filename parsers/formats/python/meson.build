formats += ['pstats', 'pyinstrument', 'memray']
parser_sources += files(
  'ember-marshal.c',
  'ember-memray-page.c',
  'ember-page-data.c',
)
