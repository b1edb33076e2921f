tests += ['mutation', 'variation', 'extremes', 'siblings', 'limits', 'numbers', 'text']
shared_sources += files(
  '../cli/ember-test-shell.c',
  'ember-exercise.c',
  'ember-test-inputs.c',
  'ember-test-shapes.c',
)

# Built only by build-aux/fuzz, which gives the rest of the project its instrumentation.
if cc.get_id() == 'clang'
  executable('fuzz-formats', 'fuzz-formats.c', 'ember-companions.c', 'ember-exercise.c',
    dependencies: [export_dep, parsers_dep],
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif
