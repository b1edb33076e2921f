tests = ['markup', 'svg', 'html', 'frame-list']
shared_sources = files('ember-test-trees.c')
