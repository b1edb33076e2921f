render_sources += files(
  'ember-chart-sketch.c',
  'ember-heat-sketch.c',
  'ember-ruler.c',
  'ember-sketch.c',
  'ember-strip-sketch.c',
  'ember-time-words.c',
  'ember-track-list.c',
)
