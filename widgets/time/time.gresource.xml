<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope/ui">
    <file>ember-activity-strip.ui</file>
    <file>ember-timeline-view.ui</file>
  </gresource>
  <gresource prefix="/org/emberscope/Emberscope/styles">
    <file>time.css</file>
  </gresource>
</gresources>
