formats += ['heaptrack']
parser_sources += files('ember-heap-replay.c')
