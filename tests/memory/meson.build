tests = ['heaps', 'python']
shared_sources = files('../binary/ember-test-checks.c')
