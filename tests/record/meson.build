tests += ['subject', 'command', 'recorders']
shared_sources += files('../cli/ember-test-shell.c', 'ember-test-record.c')
