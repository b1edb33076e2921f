<?xml version="1.0"?>
<dataview name="Forward Calls" type="tree">
<tree>
<node>
 <property name="Name" value="main" />
 <property name="Total Time" value="1,250 ms (-0%)" />
 <property name="Total Time (CPU)" value="900 ms (-0%)" />
 <property name="Hits" value="1" />
<node>
 <property name="Name" value="app.Main.main ()" />
 <property name="Total Time" value="1,250 ms (-0%)" />
 <property name="Total Time (CPU)" value="900 ms (-0%)" />
 <property name="Hits" value="1" />
<node>
 <property name="Name" value="app.Row.<init> ()" />
 <property name="Total Time" value="1,230 ms (-0%)" />
 <property name="Total Time (CPU)" value="880 ms (-0%)" />
 <property name="Hits" value="1" />
</node>
<node>
 <property name="Name" value="Self time" />
 <property name="Total Time" value="20.0 ms (-0%)" />
 <property name="Total Time (CPU)" value="20.0 ms (-0%)" />
 <property name="Hits" value="1" />
</node>
</node>
</node>
<node>
 <property name="Name" value="RMI TCP Connection(idle)" />
 <property name="Total Time" value="0.5 ms (-0%)" />
 <property name="Total Time (CPU)" value="0.0 ms (-0%)" />
 <property name="Hits" value="1" />
<node>
 <property name="Name" value="java.lang.Thread.run ()" />
 <property name="Total Time" value="0.5 ms (-0%)" />
 <property name="Total Time (CPU)" value="0.0 ms (-0%)" />
 <property name="Hits" value="1" />
</node>
</node>
</tree>
</dataview>
