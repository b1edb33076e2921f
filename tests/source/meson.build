tests += ['files', 'code']

if have_gui
  program = executable('test-source-view', 'test-view.c', '../panels/ember-test-fixture.c',
    dependencies: [support_dep, driver_dep, window_dep],
    link_args: '-Wl,--build-id',
  )
  test('view', with_display, args: program, suite: ['source', 'display'], env: test_env,
       protocol: 'tap', timeout: 300)
endif
