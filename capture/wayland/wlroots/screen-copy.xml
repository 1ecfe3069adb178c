<?xml version="1.0" encoding="UTF-8"?>
<!--
  Describes the messages of wlroots' screen-copy protocol, as far as rdvrec needs them. Version 2 has damage, and always
  offers shared memory. A message's position is its number on the wire, so unused ones keep their places.
-->
<protocol name="screen_copy">
  <interface name="zwlr_screencopy_manager_v1" version="2">
    <!-- Makes an object for one frame of a monitor. -->
    <request name="capture_output">
      <arg name="frame" type="new_id" interface="zwlr_screencopy_frame_v1"/>
      <arg name="with_cursor" type="int"/>
      <arg name="monitor" type="object" interface="wl_output"/>
    </request>
  </interface>

  <interface name="zwlr_screencopy_frame_v1" version="2">
    <!-- Asks for the next frame. -->
    <request name="copy">
      <arg name="target" type="object" interface="wl_buffer"/>
    </request>
    <request name="destroy" type="destructor"/>
    <!-- Asks for the next frame in which something has changed. -->
    <request name="copy_with_damage">
      <arg name="target" type="object" interface="wl_buffer"/>
    </request>

    <!-- Tells what the target must be like. -->
    <event name="buffer">
      <arg name="shm_format" type="uint"/>
      <arg name="width" type="uint"/>
      <arg name="height" type="uint"/>
      <arg name="stride" type="uint"/>
    </event>
    <!-- Bit 0 says that the bottom row comes first. -->
    <event name="flags">
      <arg name="bits" type="uint"/>
    </event>
    <!-- Says that the target holds the frame, and when that was shown. -->
    <event name="ready">
      <arg name="seconds_high" type="uint"/>
      <arg name="seconds_low" type="uint"/>
      <arg name="nanoseconds" type="uint"/>
    </event>
    <event name="failed"/>
    <!-- Names a changed rectangle of the target. -->
    <event name="damage">
      <arg name="x" type="uint"/>
      <arg name="y" type="uint"/>
      <arg name="width" type="uint"/>
      <arg name="height" type="uint"/>
    </event>
  </interface>
</protocol>
