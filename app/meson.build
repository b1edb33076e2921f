export_sources = []
subdir('export')
subdir('export/time')
export_lib = static_library('ember-export', export_sources, dependencies: [render_dep, json_dep])
export_dep = declare_dependency(link_with: export_lib, dependencies: [render_dep, json_dep])

cli_sources = []
subdir('cli')
cli_lib = static_library('ember-cli', cli_sources, dependencies: [export_dep, parsers_dep])
cli_dep = declare_dependency(link_with: cli_lib, dependencies: [export_dep, parsers_dep])

window_dep = []
if have_gui
  subdir('window')
endif

emberscope = executable('emberscope', 'main.c', dependencies: [cli_dep, window_dep], install: true)
