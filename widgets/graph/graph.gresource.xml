<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-breadcrumbs.ui</file>
    <file>ember-graph-view.ui</file>
  </gresource>
  <gresource prefix="/org/emberscope/Emberscope/styles">
    <file>graph.css</file>
  </gresource>
</gresources>
