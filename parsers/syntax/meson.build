parser_sources += files(
  'ember-csv.c',
  'ember-entities.c',
  'ember-id-map.c',
  'ember-id-table.c',
  'ember-json-sniff.c',
  'ember-json-tokens.c',
  'ember-json.c',
  'ember-markup.c',
  'ember-numerals.c',
  'ember-protobuf.c',
  'ember-table-markup.c',
  'ember-table.c',
)
