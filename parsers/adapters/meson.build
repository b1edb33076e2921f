parser_sources += files(
  'ember-call-graph-unfold.c',
  'ember-call-graph.c',
  'ember-java.c',
  'ember-json-frames.c',
  'ember-slices.c',
  'ember-source-frames.c',
  'ember-stack-dump.c',
  'ember-table-columns.c',
  'ember-table-tree.c',
  'ember-tree-rows.c',
  'ember-tree-weights.c',
)
