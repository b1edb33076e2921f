window_sources += files(
  'ember-document-actions.c',
  'ember-document-pages.c',
  'ember-document-state.c',
  'ember-document-view.c',
  'ember-document.c',
  'ember-entry-dialog.c',
  'ember-export-dialog.c',
  'ember-export-job.c',
  'ember-filter-bar.c',
  'ember-notice.c',
  'ember-query-actions.c',
  'ember-search-bar.c',
  'ember-status-line.c',
  'ember-symbols-dialog.c',
)
window_sources += gnome.compile_resources('ember-document-resources', 'document.gresource.xml',
  c_name: 'ember_document',
)
