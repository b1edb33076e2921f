<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/record">
    <file>node-preload.cjs</file>
  </gresource>
</gresources>
