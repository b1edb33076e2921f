<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-source-view.ui</file>
  </gresource>
</gresources>
