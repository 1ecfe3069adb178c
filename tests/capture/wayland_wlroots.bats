#!/usr/bin/env bats
# The recorder under sway, through wlroots' screen-copy protocol. Each test starts with the picture "first" on a monitor
# of 320x200.

load ../shell/workspace
load recorder
load wayland

setup() {
  enter_workspace
  skip_unless_built wlroots
  start_compositor
  open_window fullscreen
  show first 320 200 1
  await records first
}

# Adds the monitor HEADLESS-2 on the right, which is all blue.
add_monitor() { # WxH
  swaymsg -q output HEADLESS-1 position 0 0
  swaymsg -q create_output
  await swaymsg -q output HEADLESS-2 resolution "$1" position 320 0 background '#0000ff' solid_color
}

copies_few_frames() {
  WAYLAND_DEBUG=client rdvrec -qf -o a.rdv --duration 1 --no-cursor 2>log &&
    (($(grep -c 'screencopy_frame.*ready' log) < 8)) && has_more_frames_than 15
}

@test "each change is recorded exactly, with damage and without" {
  local flags
  for flags in --backend=wlroots --no-damage; do
    start_recording "$flags"
    show "second$flags" 320 200 1 70 130 100 9
    await last_frame_is "second$flags"
    show first 320 200 1
    await last_frame_is first
    finish_recording
    assert_recording '.frames > 2'
  done
}

@test "a monitor that is turned, scaled or resized stays upright and in its own pixels" {
  local transform size
  start_recording
  for transform in 180 270 flipped flipped-90 flipped-180 flipped-270 90; do
    size=(320 200)
    if [[ $transform == *[97]0 ]]; then size=(200 320); fi
    swaymsg -q output HEADLESS-1 transform "$transform"
    show turned "${size[@]}" 1
    await screen_shows turned
  done
  await last_frame_is turned
  show changed 200 320 1 10 20 30 10
  await last_frame_is changed
  swaymsg -q output HEADLESS-1 transform normal resolution 480x260 scale 2
  show dense 480 260 2
  await last_frame_is dense
  finish_recording

  crop dense 480x260 100:60:20:40 >part.raw
  records part --region 50x30+10+20
  swaymsg -q output HEADLESS-1 transform 90
  show tall 260 480 2
  await records tall
  swaymsg -q output HEADLESS-1 scale 1.5
  rdvrec -qf -o a.rdv --duration 1ms
  last_frame_has_size 260 480
}

@test "a monitor of ten bits keeps them" {
  swaymsg -q output HEADLESS-1 render_bit_depth 10
  # The compositor widens each colour by repeating its top bits.
  perl -0777 -ne 'for $pixel (unpack "V*") {
    ($r, $g, $b) = map { $_ << 2 | $_ >> 6 } map { $pixel >> $_ & 255 } 16, 8, 0;
    print pack "V", $r << 20 | $g << 10 | $b }' first.raw >deep.raw
  await records deep
}

@test "monitors are listed, and recorded alone, together or in part" {
  add_monitor 100x240
  perl -e 'print "\xff\0\0\0" x (100 * 240)' >blue.raw
  await records blue --monitor HEADLESS-2
  records first --monitor 0
  # Below the first monitor there is nothing, which is black.
  perl -e 'for (0 .. 239) { read STDIN, $row, 1280; print pack("a1280", $row), "\xff\0\0\0" x 100 }' <first.raw >both.raw
  records both
  crop both 420x240 60:50:290:170 >part.raw
  records part --region 60x50+290+170

  rdvrec --list --json >list
  assert_jq list '.screen == "420x240+0+0" and .monitors[1] == {name: "HEADLESS-2", region: "100x240+320+0"}'
  rm a.rdv
  fails 1 "has no monitor 'DP-9'; --list" rdvrec -o a.rdv --monitor DP-9
  fails 1 "is not within the screen of 420x240" rdvrec -o a.rdv --region 100x100+400+0
  fails 1 "no monitor shows the region" rdvrec -o a.rdv --region 10x10+0+220
  fails 1 slurp rdvrec -o a.rdv --select
  assert [ ! -e a.rdv ]
}

@test "the first frame after a pause shows the screen as it is then" {
  start_recording
  assert_pause_hides_changes 320 200
  fails 1 "--input needs X11" rdvrec -o b.rdv --input pointer
}

@test "an idle screen is not copied again" {
  # On a busy machine a late tick asks for a frame of its own, so one quiet run is enough.
  await copies_few_frames
  grep copy_with_damage log
  grep -E 'capture_output\(new id [^,]*, 0,' log # without the cursor
}

@test "a compositor that goes away leaves a finished file" {
  start_recording
  kill -KILL "${sway:?}"
  assert_job_exits 1 "${recorder:?}"
  grep "the compositor has gone away, so the recording ended early" log
  assert_recording '.frames > 0'
  last_frame_is first
  fails 1 "cannot connect to the Wayland compositor" rdvrec -o b.rdv
}

@test "a separate X server is recorded as before, and Xwayland stands for the desktop" {
  start_display 64x48x24
  rdvrec -qf -o a.rdv --duration 1ms 2>log
  last_frame_has_size 64 48
  assert [ ! -s log ]
  records first --backend wlroots
  fails 2 "cannot take an X11 display" rdvrec --backend wlroots --display "$DISPLAY"

  Xwayland -rootless -displayfd 9 -nolisten tcp 9>number 2>/dev/null 3>&- &
  await test -s number
  DISPLAY=:$(<number)
  # shellcheck disable=SC2016 # The command's shell expands it.
  run -0 --separate-stderr rdvrec -qf -o a.rdv -- sh -c 'echo "$DISPLAY"'
  assert_output "$DISPLAY"
  last_frame_is first
  run rdvrec -qf -o a.rdv --duration 1ms --display "$DISPLAY"
  assert_output --partial "shows only its X11 windows; to record the desktop"
  run -1 env -u DISPLAY rdvrec -qf -o a.rdv -- printenv DISPLAY
}

@test "the examples of the manual run" {
  # This user ends each recording at once, and drags a region when asked to.
  # shellcheck disable=SC2317 # The examples call these.
  rdvrec() { command rdvrec --duration 1ms "$@"; }
  # shellcheck disable=SC2317
  slurp() { echo 50x30+10+20; }
  export -f rdvrec slurp
  examples docs/wayland.md
  assert_same_output stored_frames desktop.rdv --and cat first.raw
  assert_same_output stored_frames part.rdv --and crop first 320x200 50:30:10:20
}
