formats += ['flamegraph-json']
parser_sources += files('ember-d3-tree.c', 'ember-flamebearer.c')
