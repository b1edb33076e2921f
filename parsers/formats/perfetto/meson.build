formats += ['perfetto']
parser_sources += files(
  'ember-perfetto-events.c',
  'ember-perfetto-heaps.c',
  'ember-perfetto-kernel.c',
  'ember-perfetto-samples.c',
  'ember-perfetto-scheduling.c',
  'ember-perfetto-sequence.c',
  'ember-perfetto-tracks.c',
)
