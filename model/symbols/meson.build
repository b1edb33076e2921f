model_sources += files(
  'ember-demangle.c',
  'ember-redact.c',
  'ember-symbol.c',
)
