shared_sources += files('ember-naive.c')
tests += [
  'builder',
  'combine-properties',
  'compare',
  'other-formats',
  'text',
  'tree-properties',
]
