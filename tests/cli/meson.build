tests += ['report', 'export', 'pictures', 'diff', 'collapse', 'faults', 'command-line']
shared_sources += files('ember-test-shell.c')
