<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-note-dialog.ui</file>
    <file>ember-pattern-dialog.ui</file>
    <file>ember-preferences.ui</file>
    <file>ember-shortcuts.ui</file>
  </gresource>
</gresources>
