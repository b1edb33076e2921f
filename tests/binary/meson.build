tests = ['jfr', 'pprof', 'wire']
shared_sources = files('ember-test-checks.c')
