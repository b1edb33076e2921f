tests = ['markup', 'svg', 'html', 'frame-list', 'round-trip']
shared_sources = files('ember-test-trees.c')
