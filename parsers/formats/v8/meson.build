formats += ['cpuprofile', 'heapprofile']
parser_sources += files(
  'ember-v8-samples.c',
  'ember-v8-tree.c',
)
