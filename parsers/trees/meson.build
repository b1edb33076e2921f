formats = ['call-tree', 'macos-sample', 'instruments', 'vtune', 'vsprof', 'ghc-prof']
parser_sources += files(
  'call-tree/ember-async-profiler-tree.c',
  'call-tree/ember-jprofiler.c',
  'call-tree/ember-visualvm.c',
  'call-tree/ember-yourkit.c',
  'ember-ghc-json.c',
  'ember-source-frames.c',
  'ember-xctrace.c',
)
