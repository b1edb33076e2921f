formats = ['flamegraph-svg', 'flamegraph-html', 'frame-list']
parser_sources += files('ember-frame-boxes.c', 'ember-frame-label.c', 'ember-picture.c')
