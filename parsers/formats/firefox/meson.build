formats += ['firefox']
parser_sources += files(
  'ember-firefox-location.c',
  'ember-firefox-markers.c',
  'ember-firefox-read-markers.c',
  'ember-firefox-read.c',
  'ember-firefox-stacks.c',
  'ember-firefox-table.c',
)
