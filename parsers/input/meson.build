parser_sources += files(
  'ember-byte-source.c',
  'ember-chunks.c',
  'ember-decode.c',
  'ember-decompress.c',
  'ember-digest-cache.c',
  'ember-digest.c',
  'ember-input.c',
  'ember-line-index.c',
  'ember-lines.c',
  'ember-progress.c',
  'ember-read-ahead.c',
)
