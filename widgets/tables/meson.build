widget_sources += files(
  'ember-call-tree-view.c',
  'ember-function-columns.c',
  'ember-function-rows.c',
  'ember-functions-view.c',
  'ember-sandwich.c',
  'ember-tree-columns.c',
  'ember-outline-rows.c',
  'parts/ember-cell.c',
  'parts/ember-columns.c',
  'parts/ember-follower.c',
  'parts/ember-list.c',
  'parts/ember-rows.c',
  'parts/ember-tree-cell.c',
  'parts/ember-wording.c',
)
widget_sources += gnome.compile_resources('ember-tables-resources', 'tables.gresource.xml',
  c_name: 'ember_tables',
)
