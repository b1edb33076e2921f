model_sources += files(
  'ember-error.c',
  'ember-intern.c',
  'ember-job-runner.c',
  'ember-library.c',
  'ember-limits.c',
  'ember-memory.c',
  'ember-numbers.c',
  'ember-parallel.c',
  'ember-scan.c',
  'ember-sort.c',
  'ember-text.c',
  'ember-trie.c',
)
