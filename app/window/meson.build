window_sources = files(
  'dialogs/ember-dialogs.c',
  'dialogs/ember-export-dialog.c',
  'dialogs/ember-export-job.c',
  'dialogs/ember-file-chooser.c',
  'dialogs/ember-pattern-dialog.c',
  'document/ember-document-actions.c',
  'document/ember-document-pages.c',
  'document/ember-document-view.c',
  'document/ember-document.c',
  'document/ember-file-state.c',
  'document/ember-filter-bar.c',
  'document/ember-notice.c',
  'document/ember-query-actions.c',
  'document/ember-search-bar.c',
  'document/ember-source.c',
  'document/ember-status-line.c',
  'ember-application.c',
  'ember-recent.c',
  'ember-settings.c',
  'ember-toolkit-labels.c',
  'ember-welcome.c',
  'ember-window-actions.c',
  'ember-window-arguments.c',
  'ember-window-dnd.c',
  'ember-window-main.c',
  'ember-window-menus.c',
  'ember-window.c',
)
window_sources += gnome.compile_resources('ember-window-resources', 'window.gresource.xml',
  c_name: 'ember_window',
)

window_lib = static_library('ember-window', window_sources, data_resources,
  dependencies: [cli_dep, widgets_deps],
)
# Linked whole: nothing refers to the constructors that register the resources.
window_dep = declare_dependency(link_whole: window_lib, dependencies: [cli_dep, widgets_dep])
