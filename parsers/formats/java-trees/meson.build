formats += ['java-tree']
parser_sources += files(
  'ember-async-profiler-tree.c',
  'ember-jprofiler.c',
  'ember-visualvm.c',
  'ember-yourkit.c',
)
