tests = ['jfr', 'otlp', 'platforms', 'pprof', 'wire']
shared_sources = files('ember-test-checks.c', 'ember-test-protobuf.c')
