window_lib = static_library('ember-window', files('ember-window-main.c'),
  dependencies: [cli_dep, widgets_dep],
)
window_dep = declare_dependency(link_whole: window_lib, dependencies: [cli_dep, widgets_dep])
