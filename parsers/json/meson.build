formats += ['cpuprofile', 'heapprofile', 'speedscope', 'stackprof', 'trace-event', 'firefox']

parser_sources += files(
  'ember-firefox-location.c',
  'ember-firefox-read.c',
  'ember-firefox-stacks.c',
  'ember-firefox-table.c',
  'ember-json-frames.c',
  'ember-speedscope-read.c',
  'ember-trace-samples.c',
  'ember-trace-threads.c',
  'ember-v8-samples.c',
  'ember-v8-tree.c',
)
