<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-call-tree-view.ui</file>
    <file>ember-functions-view.ui</file>
    <file>ember-markers-view.ui</file>
    <file>ember-sandwich.ui</file>
  </gresource>
  <gresource prefix="/org/emberscope/Emberscope/styles">
    <file>ember-tables.css</file>
  </gresource>
</gresources>
