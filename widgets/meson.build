render_sources = []
subdir('render')
subdir('render/time')

render_lib = static_library('ember-render', render_sources, dependencies: [model_dep, cairo_dep])
render_dep = declare_dependency(link_with: render_lib, dependencies: [model_dep, cairo_dep])

if not have_gui
  subdir_done()
endif

widget_sources = files('ember-frame-menu.c')
widget_sources += gnome.compile_resources('ember-widgets-resources', 'widgets.gresource.xml',
  c_name: 'ember_widgets',
)
subdir('graph')
subdir('panels')
subdir('tables')
subdir('time')

widgets_deps = [render_dep, gtk_dep, adwaita_dep]
widgets_lib = static_library('ember-widgets', widget_sources, dependencies: widgets_deps)
# Linked whole: nothing refers to the constructors that register the resources.
widgets_dep = declare_dependency(link_whole: widgets_lib, dependencies: widgets_deps)
