widget_sources += files(
  'ember-cell.c',
  'ember-columns.c',
  'ember-list.c',
  'ember-rows.c',
  'ember-tree-cell.c',
)
