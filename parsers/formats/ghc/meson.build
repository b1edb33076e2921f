formats += ['ghc-prof']
parser_sources += files(
  'ember-ghc-json.c',
)
