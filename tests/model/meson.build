shared_sources += files('ember-naive.c')
tests += [
  'analysis',
  'builder',
  'combine-properties',
  'compare',
  'extremes',
  'job-runner',
  'kinds',
  'label-properties',
  'labels',
  'other-formats',
  'query',
  'redact',
  'text',
  'tree-properties',
  'verdicts',
]
