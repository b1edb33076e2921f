<?xml version="1.0" encoding="UTF-8"?>
<tree type="Call Tree">
  <node leaf="false" class="app.Main" methodName="main" methodSignature="()V" time="900" count="1" selfTime="300" lineNumber="-1" percent="100.0">
    <node leaf="true" class="app.Io" methodName="read" methodSignature="(I)I" time="500" count="7" selfTime="500" lineNumber="21" percent="55.6"/>
    <node leaf="true" name="SELECT 1" time="100" count="1" selfTime="100" percent="11.1"/>
  </node>
</tree>
