parser_sources += files(
  'ember-csv.c',
  'ember-entities.c',
  'ember-markup.c',
  'ember-numerals.c',
  'ember-table.c',
  'ember-table-columns.c',
  'ember-table-markup.c',
  'ember-table-tree.c',
  'ember-tree-rows.c',
  'ember-tree-weights.c',
)
