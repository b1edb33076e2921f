<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/Emberscope">
    <file>gschemas.compiled</file>
    <file alias="samples/sample.perf">samples/sample.perf.gz</file>
    <file alias="icons/scalable/apps/org.emberscope.Emberscope.svg">icons/org.emberscope.Emberscope.svg</file>
    <file alias="icons/scalable/apps/org.emberscope.Emberscope-symbolic.svg">icons/org.emberscope.Emberscope-symbolic.svg</file>
  </gresource>
</gresources>
