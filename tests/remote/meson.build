tests += ['addresses', 'fetching', 'tokens', 'servers']
shared_sources += files('../cli/ember-test-shell.c', 'ember-test-server.c')
