tests += ['help']
widget_tests += ['installed']
shared_sources += files('../cli/ember-test-shell.c')
