widget_tests += ['call-tree-view', 'functions-view', 'panels', 'causes']

if have_gui
  # These two need no display, so each is built with just the file that it tests.
  folders = {'thread-groups': 'panels', 'function-rows': 'tables'}
  foreach name, home : folders
    program = executable('test-panels-' + name,
      'test-' + name + '.c',
      meson.project_source_root() / 'widgets' / home / 'ember-' + name + '.c',
      dependencies: support_dep,
    )
    test(name, program, suite: 'panels', env: test_env, protocol: 'tap')
  endforeach

  shared_sources += files('ember-test-samples.c', 'ember-test-fixture.c')
endif
