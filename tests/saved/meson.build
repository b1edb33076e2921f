tests += ['round-trip', 'refusals', 'commands']
shared_sources += files('../cli/ember-test-shell.c', '../robust/ember-test-inputs.c',
                        'ember-test-saved.c')
