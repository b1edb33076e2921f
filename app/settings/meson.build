window_sources += files(
  'ember-recent.c',
  'ember-remembered.c',
  'ember-settings.c',
  'ember-store.c',
)
