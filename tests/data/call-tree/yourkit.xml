<?xml version="1.0" encoding="UTF-8"?>
<view description="Call tree (all threads together)">
  <node call_tree="&lt;All threads&gt;" time_ms="90" own_time_ms="" count="" samples="9">
    <node call_tree="app.Main.main(String[])" time_ms="90" own_time_ms="30" count="1" samples="9">
      <node call_tree="Main.java:5 app.Row.&lt;init&gt;()" time_ms="60" own_time_ms="60" count="4" samples="6"/>
    </node>
  </node>
</view>
