<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope">
    <file>gschemas.compiled</file>
    <file alias="samples/sample.perf">samples/sample.perf.gz</file>
  </gresource>
  <!-- Where GTK looks anyway: a path of our own would have the icon theme read a second time. -->
  <gresource prefix="/org/gtk/libgtk">
    <file alias="icons/scalable/apps/org.emberscope.Emberscope.svg">icons/org.emberscope.Emberscope.svg</file>
    <file alias="icons/scalable/apps/org.emberscope.Emberscope-symbolic.svg">icons/org.emberscope.Emberscope-symbolic.svg</file>
  </gresource>
</gresources>
