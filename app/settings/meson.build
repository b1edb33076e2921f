window_sources += files(
  'ember-recent.c',
  'ember-settings.c',
)
