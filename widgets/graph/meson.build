widget_sources += files(
  'ember-breadcrumbs.c',
  'ember-graph-camera.c',
  'ember-graph-drawing.c',
  'ember-graph-folds.c',
  'ember-graph-keys.c',
  'ember-graph-lighting.c',
  'ember-graph-notes.c',
  'ember-graph-overview.c',
  'ember-graph-pointer.c',
  'ember-graph-view.c',
  'ember-graph.c',
)
widget_sources += gnome.compile_resources('ember-graph-resources', 'graph.gresource.xml',
  c_name: 'ember_graph',
)
