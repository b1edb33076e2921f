window_sources += files(
  'ember-application.c',
  'ember-launch.c',
  'ember-welcome.c',
  'ember-window-actions.c',
  'ember-window-arguments.c',
  'ember-window-closing.c',
  'ember-window-dnd.c',
  'ember-window-main.c',
  'ember-window-menus.c',
  'ember-window-remote.c',
  'ember-window-record.c',
  'ember-window.c',
)
window_sources += gnome.compile_resources('ember-window-resources', 'window.gresource.xml',
  c_name: 'ember_window',
)
