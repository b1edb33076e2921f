window_sources += files(
  'ember-dialogs.c',
  'ember-note-dialog.c',
  'ember-pattern-dialog.c',
  'ember-problem.c',
  'ember-process-list.c',
  'ember-record-dialog.c',
  'ember-toolkit-labels.c',
  'remote/ember-location-dialog.c',
  'remote/ember-server-choice.c',
  'remote/ember-server-dialog.c',
  'remote/ember-token-rows.c',
)
window_sources += gnome.compile_resources('ember-dialogs-resources', 'dialogs.gresource.xml',
  c_name: 'ember_dialogs',
)
