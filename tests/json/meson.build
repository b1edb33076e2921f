tests += ['reader', 'slices', 'v8', 'trace-event', 'speedscope', 'firefox', 'stackprof', 'variation']
shared_sources += files('ember-test-json.c')
