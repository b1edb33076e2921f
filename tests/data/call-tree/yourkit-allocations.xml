<view description="Call tree">
  <node name="app.Main.main(String[])" recorded_objects="5" size="4096">
    <node name="app.Pool.fill()" recorded_objects="3" size="1024"/>
  </node>
</view>
