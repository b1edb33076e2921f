formats += ['sysprof']
parser_sources += files('ember-sysprof-events.c', 'ember-sysprof-heap.c', 'ember-sysprof-stacks.c')
