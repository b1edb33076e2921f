widget_tests += ['compact', 'keys', 'page', 'pointer']
shared_sources += files('../render/ember-test-view-trees.c', 'ember-test-graph.c')
