widget_sources += files(
  'ember-call-tree-view.c',
  'ember-function-columns.c',
  'ember-function-rows.c',
  'ember-functions-view.c',
  'ember-marker-rows.c',
  'ember-markers-view.c',
  'ember-sandwich.c',
  'ember-tree-columns.c',
  'ember-view-tree-rows.c',
)
widget_sources += gnome.compile_resources('ember-tables-resources', 'tables.gresource.xml',
  c_name: 'ember_tables',
)
