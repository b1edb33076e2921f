# The man page and completions cover the window's options too.
tests += have_gui ? ['help'] : []
widget_tests += ['installed']
shared_sources += files('../cli/ember-test-shell.c')
