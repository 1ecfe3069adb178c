#!/usr/bin/env bats
# The recorder's sound from PipeWire's Pulse server, beside the picture of a Wayland desktop.

load ../shell/workspace
load recorder
load wayland

# Succeeds if the recording holds 0.1 s from the middle of the tone, sample for sample.
tone_gets_recorded() {
  pacat -d t --rate 48000 --latency-msec 200 tone &&
    decode_so_far -q a.rdv -o - | ff -i - -f s16le - >sound &&
    perl -0777 -e '$part = substr <>, 38400, 19200; exit(index(<>, $part) < 0)' tone sound
}

@test "sound from PipeWire is recorded exactly, and its loss ends only the track" {
  skip_unless_built wlroots
  start_session_bus
  start_pipewire
  start_service pipewire-pulse
  export PULSE_SERVER=unix:$XDG_RUNTIME_DIR/pulse/native
  await pactl load-module module-null-sink sink_name=t rate=48000
  await has_sound_source t.monitor
  start_compositor
  run -0 rdvrec --list
  assert_output --partial "--audio t.monitor"

  ff -f lavfi -i sine=441:d=0.5:r=48000 -ac 2 -f s16le tone
  start_recording --audio t.monitor
  await tone_gets_recorded
  kill -KILL "${pipewire:?}"
  await grep "track 1 ends early" log
  finish_recording
  assert_recording '.frames > 1'
}
