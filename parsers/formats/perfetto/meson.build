formats += ['perfetto']
parser_sources += files(
  'ember-perfetto-events.c',
  'ember-perfetto-samples.c',
  'ember-perfetto-sequence.c',
  'ember-perfetto-tracks.c',
)
