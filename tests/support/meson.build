with_display = find_program('with-display')

support_lib = static_library('ember-test-support',
  files('ember-test-archive.c', 'ember-test-events.c', 'ember-test-formats.c', 'ember-test-home.c', 'ember-test-profiles.c'),
  dependencies: [cli_dep, archive_dep],
)
support_dep = declare_dependency(link_with: support_lib, dependencies: cli_dep)

driver_dep = []
if have_gui
  driver_lib = static_library('ember-test-driver', 'ember-test-driver.c', dependencies: widgets_deps)
  driver_dep = declare_dependency(link_with: driver_lib)
endif
