tests += ['brief', 'colors', 'compact', 'describe', 'label', 'layout', 'painter']
shared_sources += files('ember-test-view-trees.c')
