render_sources += files(
  'ember-colors.c',
  'ember-describe.c',
  'ember-label.c',
  'ember-layout.c',
  'ember-legend.c',
  'ember-painter.c',
  'ember-palettes.c',
  'ember-style.c',
  'ember-typeface.c',
)
