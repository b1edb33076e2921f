tests += ['report', 'export', 'pictures', 'diff', 'collapse', 'faults', 'command-line',
          'notes']
shared_sources += files('ember-test-shell.c')
