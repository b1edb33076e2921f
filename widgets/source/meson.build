widget_sources += files(
  'ember-code-pane.c',
  'ember-listing-margins.c',
  'ember-listing.c',
  'ember-machine-code.c',
  'ember-source-page.c',
  'ember-source-view.c',
)
widget_sources += gnome.compile_resources('ember-source-resources', 'source.gresource.xml',
  c_name: 'ember_source',
)
