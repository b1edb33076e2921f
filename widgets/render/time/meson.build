render_sources += files(
  'ember-bands.c',
  'ember-chart-picture.c',
  'ember-chart-places.c',
  'ember-heat-picture.c',
  'ember-lane-layout.c',
  'ember-ruler.c',
  'ember-strip-picture.c',
  'ember-time-words.c',
)
