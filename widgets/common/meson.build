widget_sources += files(
  'ember-analysis-binding.c',
  'ember-appearance.c',
  'ember-canvas-input.c',
  'ember-canvas.c',
  'ember-file-chooser.c',
  'ember-frame-menu.c',
  'ember-image-node.c',
  'ember-own-code-actions.c',
  'ember-wording.c',
)
widget_sources += gnome.compile_resources('ember-common-resources', 'common.gresource.xml',
  c_name: 'ember_common',
)
