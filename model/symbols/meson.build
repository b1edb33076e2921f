model_sources += files(
  'ember-demangle.c',
  'ember-origin-rules.c',
  'ember-origin.c',
  'ember-redact.c',
  'ember-source-name.c',
  'ember-symbol-gap.c',
  'ember-symbol.c',
)
