<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.emberscope.Emberscope" path="/org/emberscope/Emberscope/">
    <key name="window-width" type="i">
      <range min="1" max="32767"/>
      <default>1280</default>
      <summary>Width of a new window</summary>
    </key>
    <key name="window-height" type="i">
      <range min="1" max="32767"/>
      <default>800</default>
      <summary>Height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="show-panel" type="b">
      <default>true</default>
      <summary>Whether the side panel is shown</summary>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>Where else source files are sought, newest first</summary>
    </key>
    <key name="record-command" type="s">
      <default>''</default>
      <summary>The command that was last recorded</summary>
    </key>
    <key name="record-folder" type="s">
      <default>''</default>
      <summary>The folder in which it ran</summary>
    </key>
    <key name="panel-width" type="i">
      <range min="1" max="32767"/>
      <default>320</default>
      <summary>Width of the side panel</summary>
    </key>
    <key name="panel" type="s">
      <choices>
        <choice value="frame"/>
        <choice value="search"/>
        <choice value="threads"/>
      </choices>
      <default>'frame'</default>
      <summary>The side panel that a new tab starts with</summary>
    </key>
    <key name="view" type="s">
      <choices>
        <choice value="graph"/>
        <choice value="call-tree"/>
        <choice value="functions"/>
        <choice value="timeline"/>
        <choice value="markers"/>
        <choice value="source"/>
      </choices>
      <default>'graph'</default>
      <summary>The view that a new tab starts with, if its profile has it</summary>
    </key>
    <key name="layout" type="s">
      <choices>
        <choice value="flame"/>
        <choice value="icicle"/>
      </choices>
      <default>'flame'</default>
      <summary>Whether the root is at the bottom or at the top</summary>
    </key>
    <key name="classic-graph" type="b">
      <default>false</default>
      <summary>Whether the graph has a row for every frame, with no folds or shares</summary>
    </key>
    <key name="order" type="s">
      <choices>
        <choice value="name"/>
        <choice value="heaviest"/>
      </choices>
      <default>'heaviest'</default>
      <summary>The order of sibling frames in a new tab</summary>
    </key>
    <key name="colors" type="s">
      <choices>
        <choice value="auto"/>
        <choice value="own"/>
        <choice value="kind"/>
        <choice value="module"/>
        <choice value="package"/>
        <choice value="hot"/>
      </choices>
      <default>'auto'</default>
      <summary>What a frame’s colour tells</summary>
    </key>
    <key name="color-blind" type="b">
      <default>false</default>
      <summary>Whether to use colours that are safe for colour-blind users</summary>
    </key>
    <key name="diff-by-self" type="b">
      <default>false</default>
      <summary>Whether comparisons are coloured by the change in self rather than in total</summary>
    </key>
    <key name="theme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="font-size" type="i">
      <range min="8" max="32"/>
      <default>12</default>
      <summary>Size of the labels in graphs, in pixels</summary>
    </key>
    <key name="raw-names" type="b">
      <default>false</default>
      <summary>Whether symbols are shown as the file spells them, not demangled</summary>
    </key>
    <key name="auto-reload" type="b">
      <default>true</default>
      <summary>Whether a profile is read again when its file is rewritten</summary>
    </key>
  </schema>
</schemalist>
