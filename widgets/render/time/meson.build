render_sources += files(
  'ember-chart-picture.c',
  'ember-heat-picture.c',
  'ember-ruler.c',
  'ember-strip-picture.c',
  'ember-time-words.c',
  'ember-track-list.c',
)
