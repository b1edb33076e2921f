widget_tests += ['keys', 'page', 'pointer']
shared_sources += files('../render/ember-test-outlines.c', 'ember-test-graph.c')
