formats += ['flamegraph-svg', 'flamegraph-html', 'flamegraph-text']
parser_sources += files(
  'ember-frame-boxes.c',
  'ember-frame-label.c',
  'ember-own-svg.c',
  'ember-picture.c',
)
