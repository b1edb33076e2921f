export_sources = []
subdir('export')
export_lib = static_library('ember-export', export_sources, dependencies: [render_dep, json_dep])
export_dep = declare_dependency(link_with: export_lib, dependencies: [render_dep, json_dep])

cli_sources = []
subdir('sources')
subdir('options')
subdir('cli')
cli_lib = static_library('ember-cli', cli_sources, dependencies: [export_dep, parsers_dep])
cli_dep = declare_dependency(link_with: cli_lib, dependencies: [export_dep, parsers_dep])

window_dep = []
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
endif

emberscope = executable('emberscope', 'main.c', dependencies: [cli_dep, window_dep], install: true)
