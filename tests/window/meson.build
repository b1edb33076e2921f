widget_tests += ['viewing', 'filters', 'export', 'files', 'settings', 'keyboard', 'process',
                 'state', 'markers', 'resume', 'notes', 'partial', 'saving', 'record', 'remote']
shared_sources += files('../remote/ember-test-server.c')

if have_gui
  finds_leaks = get_option('b_sanitize').contains('address')
  desk_dep = declare_dependency(
    link_with: static_library('ember-test-desk',
      'ember-test-desk.c', 'ember-test-chooser.c',
      '../cli/ember-test-shell.c', '../render/ember-test-view-trees.c',
      c_args: finds_leaks ? '-DEMBER_TEST_FINDS_LEAKS' : [],
      dependencies: [support_dep, driver_dep, widgets_deps],
    ),
    link_args: finds_leaks ? ['-Wl,--wrap=ember_choose_profiles,--wrap=ember_choose_folder',
                              '-Wl,--wrap=ember_choose_target'] : [],
    dependencies: [support_dep, driver_dep, window_dep],
  )
endif
