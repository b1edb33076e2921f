export_sources = []
subdir('export')
export_lib = static_library('ember-export', export_sources, dependencies: [render_dep, json_dep])
export_dep = declare_dependency(link_with: export_lib, dependencies: [render_dep, json_dep])

subdir('remote')

cli_sources = []
subdir('record')
subdir('sources')
subdir('options')
subdir('cli')
cli_lib = static_library('ember-cli', cli_sources, dependencies: [export_dep, parsers_dep])
cli_dep = declare_dependency(link_with: [cli_lib, remote_lib], dependencies: [export_dep, parsers_dep])

window_dep = []
window_module = []
if have_gui
  window_sources = []
  subdir('settings')
  subdir('dialogs')
  subdir('document')
  subdir('window')

  window_lib = static_library('ember-window', window_sources, data_resources,
    dependencies: [cli_dep, widgets_deps],
  )
  # Linked whole: nothing refers to the constructors that register the resources.
  window_dep = declare_dependency(link_whole: window_lib, dependencies: [cli_dep, widgets_dep])

  # main.c loads it on demand. Unlike shared_module(), this refuses undefined symbols.
  window_module = shared_library('emberscope-window',
    name_prefix: '',
    dependencies: window_dep,
    # Its symbols would take the place of those of a graphics driver's own copy.
    link_args: '-Wl,--exclude-libs,libiberty.a',
    install: true,
    install_dir: module_dir,
  )
endif

emberscope = executable('emberscope', 'main.c',
  dependencies: [cli_dep, dependency('dl')],
  # Building the program builds its window too.
  link_depends: window_module,
  install: true,
)
