<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/export">
    <file>flame-graph.css</file>
    <file>flame-graph.js</file>
  </gresource>
</gresources>
