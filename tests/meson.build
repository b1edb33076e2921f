# With GnuTLS loaded, GCC 12's leak checker crashes on the thread-local storage that it intercepts.
asan_options = 'detect_leaks=1:intercept_tls_get_addr=0'
test_variables = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings,gc-friendly',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'LC_ALL': 'C.UTF-8',
  'EMBERSCOPE': emberscope.full_path(),
  'ASAN_OPTIONS': asan_options,
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'support/leaks.supp'),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}
test_env = environment(test_variables)
# Some suppressions need stacks through GLib, which has no frame pointers. Those are slow to take,
# so only the programs that meet such a leak do: of the quarks' table (16,384 bytes), of a
# GCancellable's source that is cancelled as it goes, or of a D-Bus reply in libsecret.
deep_stacks = ['window/settings', 'window/saving', 'window/record', 'window/remote', 'remote/tokens']
deep_stacks_env = environment(test_variables + {
  'ASAN_OPTIONS': asan_options + ':fast_unwind_on_malloc=0:malloc_context_size=12',
})

subdir('support')

# A folder lists its tests in `tests`, or in `widget_tests` when they need a display:
# 'folded' there stands for the file test-folded.c.
foreach folder : ['model', 'time', 'input', 'stacks', 'json', 'pictures', 'trees', 'binary',
                  'dumps', 'memory', 'render', 'export', 'cli', 'graph', 'panels', 'window', 'desktop',
                  'native', 'source', 'record', 'remote', 'saved', 'robust']
  tests = []
  widget_tests = []
  # Sources that all of the folder's tests share.
  shared_sources = []
  # What they need to have been built, beside the program.
  needs = []
  subdir(folder)

  foreach name : tests
    program = executable('test-@0@-@1@'.format(folder, name),
      folder / 'test-' + name + '.c', shared_sources,
      dependencies: support_dep,
    )
    test(name, program, suite: folder, env: (folder / name) in deep_stacks ? deep_stacks_env : test_env,
         protocol: 'tap', timeout: 300, depends: [emberscope] + needs)
  endforeach

  foreach name : have_gui ? widget_tests : []
    program = executable('test-@0@-@1@'.format(folder, name),
      folder / 'test-' + name + '.c', shared_sources,
      dependencies: folder == 'window' ? desk_dep : [support_dep, driver_dep, window_dep],
    )
    test(name, with_display, args: program, suite: [folder, 'display'],
         env: (folder / name) in deep_stacks ? deep_stacks_env : test_env,
         protocol: 'tap', timeout: 300, depends: emberscope)
  endforeach
endforeach

subdir('benchmark')
