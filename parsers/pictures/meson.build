formats = ['flamegraph-svg', 'flamegraph-html', 'frame-list']
parser_sources += files(
  'ember-frame-boxes.c',
  'ember-frame-label.c',
  'ember-own-svg.c',
  'ember-picture.c',
)
