parser_sources += files(
  'ember-json-number.c',
  'ember-json-sniff.c',
  'ember-json-tokens.c',
  'ember-json.c',
  'ember-slices.c',
)
