shared_sources += files('ember-naive.c')
tests += [
  'analysis',
  'builder',
  'combine-properties',
  'compare',
  'extremes',
  'other-formats',
  'query',
  'text',
  'tree-properties',
]
