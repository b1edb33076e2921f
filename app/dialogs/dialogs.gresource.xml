<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-note-dialog.ui</file>
    <file>ember-pattern-dialog.ui</file>
    <file>ember-preferences.ui</file>
    <file>ember-process-list.ui</file>
    <file>ember-record-dialog.ui</file>
    <file>ember-shortcuts.ui</file>
    <file alias="ember-label-row.ui">remote/ember-label-row.ui</file>
    <file alias="ember-location-dialog.ui">remote/ember-location-dialog.ui</file>
    <file alias="ember-server-dialog.ui">remote/ember-server-dialog.ui</file>
    <file alias="ember-token-rows.ui">remote/ember-token-rows.ui</file>
  </gresource>
</gresources>
