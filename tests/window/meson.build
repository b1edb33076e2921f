widget_tests += ['viewing', 'filters', 'export', 'files', 'settings', 'keyboard', 'process',
                 'state', 'markers', 'resume', 'notes', 'partial', 'saving', 'record', 'remote']
shared_sources += files('../cli/ember-test-shell.c', '../render/ember-test-view-trees.c',
                        '../remote/ember-test-server.c', 'ember-test-desk.c')
