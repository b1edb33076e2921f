widget_sources += files(
  'ember-event-view.c',
  'ember-fact-view.c',
  'ember-finding-list.c',
  'ember-frame-details.c',
  'ember-frame-facts.c',
  'ember-frame-list.c',
  'ember-frame-panel.c',
  'ember-hotspot-list.c',
  'ember-search-panel.c',
  'ember-source-file.c',
  'ember-source-list.c',
  'ember-thread-groups.c',
  'ember-thread-shares.c',
  'ember-threads-panel.c',
)
widget_sources += gnome.compile_resources('ember-panels-resources', 'panels.gresource.xml',
  c_name: 'ember_panels',
)
