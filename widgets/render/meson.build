render_sources += files(
  'ember-brief.c',
  'ember-colors.c',
  'ember-describe.c',
  'ember-display-list.c',
  'ember-graph-picture.c',
  'ember-hit-map.c',
  'ember-label.c',
  'ember-layout.c',
  'ember-legend.c',
  'ember-painter.c',
  'ember-palettes.c',
  'ember-typeface.c',
)
