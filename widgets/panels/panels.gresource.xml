<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-frame-details.ui</file>
    <file>ember-frame-list.ui</file>
    <file>ember-hotspot-list.ui</file>
    <file>ember-search-panel.ui</file>
    <file>ember-threads-panel.ui</file>
  </gresource>
</gresources>
