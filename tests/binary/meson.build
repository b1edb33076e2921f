tests = ['jfr', 'platforms', 'pprof', 'wire']
shared_sources = files('ember-test-checks.c')
