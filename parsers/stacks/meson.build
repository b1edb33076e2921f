formats += ['folded']
parser_sources += files('ember-folded-line.c')
