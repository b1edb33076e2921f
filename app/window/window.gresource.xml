<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-welcome.ui</file>
    <file>ember-window.ui</file>
  </gresource>
  <gresource prefix="/org/emberscope/Emberscope/styles">
    <file>window.css</file>
  </gresource>
</gresources>
