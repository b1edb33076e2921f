<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-document-view.ui</file>
    <file>ember-export-dialog.ui</file>
    <file>ember-failure.ui</file>
    <file>ember-filter-bar.ui</file>
    <file>ember-note-list.ui</file>
    <file>ember-notice.ui</file>
    <file>ember-recording-page.ui</file>
    <file>ember-resume-bar.ui</file>
    <file>ember-partial-view.ui</file>
    <file>ember-save-dialog.ui</file>
    <file>ember-search-bar.ui</file>
    <file>ember-status-line.ui</file>
    <file>ember-symbols-dialog.ui</file>
    <file>ember-view-menu.ui</file>
  </gresource>
</gresources>
