widget_sources += files(
  'ember-appearance.c',
  'ember-follower.c',
  'ember-frame-menu.c',
  'ember-image-node.c',
  'ember-wording.c',
)
widget_sources += gnome.compile_resources('ember-common-resources', 'common.gresource.xml',
  c_name: 'ember_common',
)
