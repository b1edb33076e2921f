tests += ['files', 'code', 'lines']

if have_gui
  program = executable('test-source-view', 'test-view.c', '../panels/ember-test-fixture.c',
    dependencies: [support_dep, driver_dep, window_dep],
    link_args: '-Wl,--build-id',
  )
  test('view', with_display, args: program, suite: ['source', 'display'], env: test_env,
       protocol: 'tap', timeout: 300)

  program = executable('test-source-window', 'test-window.c',
    '../native/ember-test-debuginfod.c', '../native/ember-test-elf.c', '../native/ember-test-perf.c',
    dependencies: desk_dep,
  )
  test('window', with_display, args: program, suite: ['source', 'display'], env: deep_stacks_env,
       protocol: 'tap', timeout: 300, depends: emberscope)
endif
