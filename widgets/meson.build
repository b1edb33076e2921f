render_sources = []
subdir('render')
subdir('render/time')

render_lib = static_library('ember-render', render_sources, dependencies: [model_dep, cairo_dep])
render_dep = declare_dependency(link_with: render_lib, dependencies: [model_dep, cairo_dep])

if not have_gui
  subdir_done()
endif

widget_sources = []
subdir('common')
subdir('graph')
subdir('time')
subdir('tables/list')
subdir('tables')
subdir('panels')
subdir('source')

widgets_deps = [render_dep, parsers_dep, gtk_dep, adwaita_dep,
                source_view_dep.partial_dependency(compile_args: true)]
widgets_lib = static_library('ember-widgets', widget_sources, dependencies: widgets_deps)
# Linked whole: nothing refers to the constructors that register the resources.
widgets_dep = declare_dependency(link_whole: widgets_lib, dependencies: widgets_deps)
