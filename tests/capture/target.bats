#!/usr/bin/env bats
# The recorder takes the window or the monitor that was chosen, and nothing else.

load ../shell/workspace
load recorder

setup() {
  enter_workspace
  start_display 64x48x24
}

# Expects the recording to be whole, and lists the colours of all its frames in the file "colours".
list_colours() {
  rdvdec -q --verify a.rdv
  # Each change of size starts another file.
  rdvdec -q a.rdv --pix-fmt rgb24 -o part.raw
  cat part*.raw | od -An -v -tx1 -w3 | tr -d ' ' | LC_ALL=C sort -u | paste -sd' ' >colours
}

assert_colours() { # RRGGBB...
  list_colours
  assert_equal "$(<colours)" "$*"
}

add_left_monitor() { xrandr --setmonitor '*left' 8/2x8/2+0+0 none; }

# Monitor 0 is named "left" and shows the green window. Monitor 1 is named "right" and shows the red one.
show_two_monitors() {
  show_covered_window 0
  add_left_monitor
  xrandr --setmonitor right 8/2x8/2+8+0 screen
}

await_20_more_frames() {
  local count
  count=$(frame_count)
  await has_more_frames_than $((count + 20))
}

last_frame_differs_from() { # FILE
  last_frame >after && [[ -s after ]] && ! cmp "$1" after
}

last_frame_starts_blue() { last_frame >kept && [[ $(od -An -tx1 -N3 kept) == " 00 00 ff" ]]; }

@test "a window that repaints slowly never shows its cover" {
  show_covered_window 100
  rdvrec --window "${window:?}" --no-cursor --duration 0.2 -o a.rdv
  assert_colours 00ff00
}

@test "a window that never repaints is black under its cover" {
  show_covered_window 100000
  start_recording --window "$window" --no-cursor
  xdotool windowsize "$window" 20 10
  await last_frame_has_size 20 10
  xdotool windowunmap --sync "$window" windowmap --sync "$window"
  await_20_more_frames
  finish_recording
  assert_colours 000000 00ff00
}

@test "a window is recorded again after its parent was hidden" {
  show_terminal -bg black -fg blue
  local child
  child=$(xwininfo -children -id "$window" | grep -oP '^ +\K0x\w+')
  start_recording --no-cursor --window "$child"
  xdotool windowunmap --sync "$window" windowmap --sync "$window"
  await_20_more_frames

  last_frame >before
  echo word >>text
  await last_frame_differs_from before
  finish_recording
  list_colours
  assert_contains "$(<colours)" 0000ff
}

@test "a window needs the Composite extension" {
  start_display 64x48x24 -extension Composite
  show_covered_window 0
  fails 1 --region rdvrec --window "$window"
}

@test "a monitor that stays away fails the recording, and no other takes its place" {
  show_two_monitors
  start_recording --monitor 0 --no-cursor
  xrandr --delmonitor left
  assert_job_exits 1 "${recorder:?}"
  assert_contains "$(<log)" "the monitor 'left' has gone away"
  assert_colours 00ff00
}

@test "a monitor that is away for a moment is recorded again" {
  show_two_monitors
  start_recording --monitor left --no-cursor
  xrandr --delmonitor left
  sleep 0.3
  add_left_monitor

  xsetroot -solid blue
  xdotool windowunmap "$window"
  await last_frame_starts_blue
  finish_recording
  assert_colours 0000ff 00ff00
  refute_contains "$(<log)" "gone away"
}

@test "a click on the background selects nothing" {
  rdvrec --select --duration 0.1 -o a.rdv 2>log 3>&- &
  recorder=$!
  repeat_until_exit "$recorder" mousemove 9 9 click 1 sleep 0.1
  assert_job_exits 1 "$recorder"
  assert_contains "$(<log)" "on no window"
  assert_equal "$(files)" "clip.raw log"
}
