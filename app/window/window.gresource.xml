<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file alias="ember-welcome.ui">ember-welcome.ui</file>
    <file alias="ember-window.ui">ember-window.ui</file>
    <file alias="ember-document-view.ui">document/ember-document-view.ui</file>
    <file alias="ember-failure.ui">document/ember-failure.ui</file>
    <file alias="ember-filter-bar.ui">document/ember-filter-bar.ui</file>
    <file alias="ember-notice.ui">document/ember-notice.ui</file>
    <file alias="ember-search-bar.ui">document/ember-search-bar.ui</file>
    <file alias="ember-status-line.ui">document/ember-status-line.ui</file>
    <file alias="ember-view-menu.ui">document/ember-view-menu.ui</file>
    <file alias="ember-export-dialog.ui">dialogs/ember-export-dialog.ui</file>
    <file alias="ember-pattern-dialog.ui">dialogs/ember-pattern-dialog.ui</file>
    <file alias="ember-preferences.ui">dialogs/ember-preferences.ui</file>
    <file alias="ember-shortcuts.ui">dialogs/ember-shortcuts.ui</file>
  </gresource>
  <gresource prefix="/org/emberscope/Emberscope/styles">
    <file>window.css</file>
  </gresource>
</gresources>
