#!/usr/bin/env bats
# Records a private X server, and holds the frames against what FFmpeg sees on its screen.

load ../shell/workspace
load recorder

# Starts a display of 320x200, or of the size in desktop_size, with a terminal of 184x108 at 21,11.
start_desktop() {
  start_display "${desktop_size:-320x200}x24"
  xdotool mousemove 0 0
  show_terminal -geometry 30x8+20+10 -bg '#203050' -fg '#f0d080'
}

# Succeeds if the newest frame is what the command prints, which it keeps in the file "seen".
last_frame_matches() { # COMMAND...
  "$@" >seen && [[ -s seen ]] && last_frame >kept && cmp seen kept
}

await_screen_recorded() { # [FFMPEG_OPTION...]
  await last_frame_matches screen_pixels "$@"
}

screen_pixels_with_cursor() { ff -f x11grab -i "$DISPLAY" -frames:v 1 -f rawvideo -pix_fmt rgb24 -; }

# Changes the whole screen again and again, until the server or the test ends.
start_flicker() { # SECONDS_BETWEEN_CHANGES
  while xsetroot -mod $((RANDOM % 16 + 1)) 3; do sleep "$1"; done >/dev/null 2>&1 3>&- &
}

assert_every_change_arrives() { # [RDVREC_OPTION...]
  start_desktop
  start_recording --no-cursor "$@"
  await_screen_recorded

  echo word >>text
  sleep 0.1
  await_screen_recorded
  cp seen before

  seq 300 >>text
  xdotool windowmove "${window:?}" 101 63
  await_screen_recorded
  run -1 cmp seen before

  xsetroot -mod 5 7 -fg red
  xdotool windowunmap "$window"
  await_screen_recorded
  finish_recording

  assert_recording '.pix_fmt == "bgr0"'
  run -0 rdvdec -qf a.rdv
  refute_output --partial "show nothing"
}

# Holds the first frame against the server's memory, in which each row is padded to four bytes.
assert_depth_is_kept() { # DEPTH PIX_FMT BYTES_PER_PIXEL
  start_display "33x20x$1" -fbdir .
  xsetroot -mod 3 4 -fg rgb:1234/abcd/fedc -bg gray40
  rdvrec --no-cursor --duration 0.1 -o a.rdv
  assert_recording ".pix_fmt == \"$2\""
  rdvdec a.rdv --frames 0 -o a.raw

  local row=$((33 * $3)) y
  local stride=$(((row + 3) / 4 * 4))
  assert_equal "$(stat -c %s a.raw)" $((20 * row))
  tail -c $((20 * stride)) Xvfb_screen0 >memory
  for y in {0..19}; do
    cmp -n "$row" -i $((y * row)):$((y * stride)) a.raw memory
  done
}

# Records what a user selects with that gesture. The recorder's messages go to "log".
select_with() { # EXIT_CODE XDOTOOL_ARGUMENT...
  rdvrec --select --no-cursor --duration 0.3 -o a.rdv 2>log 3>&- &
  recorder=$!
  repeat_until_exit "$recorder" "${@:2}"
  assert_job_exits "$1" "$recorder"
}

resident_kib() { # PID
  awk '/VmRSS/ {print $2; found = 1} END {exit !found}' "/proc/$1/status"
}

memory_is_steady() { # PID
  local before after
  before=$(resident_kib "$1") && sleep 1 && after=$(resident_kib "$1") && ((before == after))
}

newest_frame_is_an_hour_ahead() {
  local seconds
  seconds=$(seconds_ahead a.rdv -1) && ((seconds > 3500))
}

@test "every change arrives exactly" {
  assert_every_change_arrives
}

@test "every change arrives exactly if the rows end inside a tile" {
  desktop_size=331x203 assert_every_change_arrives
}

@test "every change arrives exactly without damage reports and in RDVideo" {
  assert_every_change_arrives --no-damage -c rdvideo
}

@test "a server without shared memory or damage reports is read too" {
  start_display 33x20x24 -extension MIT-SHM -extension DAMAGE -fbdir .
  rdvrec --no-cursor -o a.rdv -- xsetroot -mod 3 4 -fg red -bg blue
  rdvdec --verify a.rdv
  last_frame >kept
  # FFmpeg cannot see such a screen, but it can read the server's memory.
  ff -f xwd_pipe -i Xvfb_screen0 -f rawvideo -pix_fmt rgb24 - | cmp - kept
  # A red pixel lies beside a blue one.
  assert_contains "$(od -An -v -tx1 kept | tr -d '\n')" "ff 00 00 00 00 ff"
}

@test "a depth of 16 is kept as it is" {
  assert_depth_is_kept 16 rgb565le 2
}

@test "a depth of 30 is kept as it is" {
  assert_depth_is_kept 30 x2rgb10le 4
}

@test "a depth of 8 is refused" {
  start_display 64x48x8
  fails 1 "depth of 8" rdvrec -o a.rdv
}

@test "the cursor is drawn and leaves no trace" {
  start_desktop
  xsetroot -solid gray50 -cursor_name left_ptr
  start_recording

  xdotool mousemove 250 150
  await last_frame_matches screen_pixels_with_cursor
  screen_pixels >plain
  run -1 cmp seen plain

  xdotool mousemove 40 20
  seq 50 >>text
  await last_frame_matches screen_pixels_with_cursor

  xdotool mousemove 318 198
  await last_frame_matches screen_pixels_with_cursor
  finish_recording
}

@test "a region or a monitor is recorded" {
  start_desktop
  xrandr --setmonitor right 120/30x100/30+200+50 none
  xsetroot -mod 5 7
  run -0 rdvrec --list
  assert_output --partial "--monitor right"
  assert_output --partial 120x100+200+50
  assert_output --partial shown

  start_recording --no-cursor --region 51x33+10+5
  echo word >>text
  sleep 0.1
  await_screen_recorded -vf format=rgb24,crop=51:33:10:5
  finish_recording

  start_recording --no-cursor --monitor right
  await_screen_recorded -vf crop=120:100:200:50
  finish_recording
}

@test "a region, a monitor or a window that does not exist is named" {
  start_display 64x48x24
  fails 1 "not within the screen of 64x48" rdvrec --region 64x48+1+0
  fails 1 "no monitor 'left'" rdvrec --monitor left
  fails 1 "no window 0x123456" rdvrec --window 0x123456
}

@test "a window is followed wherever it goes" {
  start_desktop
  start_recording --no-cursor --window "$window"
  echo word >>text
  sleep 0.1
  await_screen_recorded -vf format=rgb24,crop=184:108:21:11

  # The picture stays the same when the window lies partly off the screen and under another.
  xdotool windowmove "$window" 250 150
  xterm -T cover -geometry 80x30+0+0 2>/dev/null 3>&- &
  xdotool search --sync --onlyvisible --name cover
  sleep 0.7
  last_frame | cmp - seen

  xdotool windowsize "$window" 100 60
  await last_frame_has_size 100 60

  xdotool windowkill "$window"
  assert_job_exits 0 "$recorder"
  assert_contains "$(<log)" "the window has closed"
  assert_recording '.width == 184'
}

@test "a drag selects a region" {
  start_desktop
  select_with 0 mousemove 60 50 mousedown 1 mousemove 30 30 mousemove 10 20 mouseup 1 sleep 0.7
  assert_recording '.width == 51 and .height == 31'
}

@test "a click selects a window" {
  start_desktop
  select_with 0 mousemove 60 50 click 1 sleep 0.3
  assert_recording '.width == 184'
}

@test "Escape cancels a selection" {
  start_display 64x48x24
  select_with 1 key Escape sleep 0.1
  assert_contains "$(<log)" cancelled
}

@test "a recording goes on when the screen is resized, and ends when it vanishes" {
  start_display 320x200x24
  xsetroot -mod 5 7
  start_recording --no-cursor
  xrandr --newmode small 1 200 200 200 200 100 100 100 100
  xrandr --addmode screen small
  xrandr -s 200x100
  await_screen_recorded

  kill "${xvfb:?}"
  assert_job_exits 1 "$recorder"
  assert_contains "$(<log)" "the X server has gone away"
  rdvdec --verify a.rdv
  run -0 --separate-stderr rdvdec --info a.rdv
  assert_output --partial 320x200
  assert_output --partial 200x100
}

@test "a signal finishes an idle recording at its full length" {
  start_display 64x48x24
  local signal
  for signal in INT TERM HUP USR2; do
    echo "SIG$signal"
    # The first frame reaches the file after half a second.
    start_recording
    sleep 1
    kill "-$signal" "$recorder"
    assert_job_exits 0 "$recorder"
    assert_recording '.duration >= 1.4'
  done
}

@test "a signal finishes the recording while the X server hangs" {
  start_display 64x48x24
  start_recording
  kill -STOP "$xvfb"
  sleep 0.2
  finish_recording
  kill -CONT "$xvfb"
  assert_recording '.status == "ok"'
}

@test "SIGKILL loses at most the last second" {
  start_display 64x48x24
  start_recording
  sleep 2
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"
  decode_so_far a.rdv --json >report
  assert_jq report '.status == "unfinished" and .duration >= 1.5'
}

@test "a full disk ends the recording, and the written part plays" {
  start_display 64x48x24
  fails 1 "No space" rdvrec -o /dev/full

  start_display 320x200x24
  start_flicker 0.05
  fails 1 "a.rdv: cannot write" with_ulimit -f 2000 rdvrec -c dpcm-gr -o a.rdv
  decode_so_far a.rdv --json >report
  assert_jq report '.frames > 1'
}

@test "skipped ticks are counted, and times stay true" {
  start_display 64x48x24
  start_recording --fps 20 --duration 3 --json >report
  kill -STOP "$recorder"
  sleep 1
  kill -CONT "$recorder"
  assert_job_exits 0 "$recorder"

  local skipped behind=0
  skipped=$(jq .skipped_ticks report)
  assert [ "$skipped" -ge 18 ]
  assert_recording ".frames + $skipped == 60 and .duration == 3"
  assert_contains "$(<report)" "the recorder was stopped for"

  # A busy machine may also fall behind by a few ticks, but the ticks of the stop must not be counted among those.
  if [[ $(<log) =~ and\ skipped\ ([0-9]+) ]]; then behind=${BASH_REMATCH[1]}; fi
  assert [ $((skipped - behind)) -ge 18 ]
}

@test "a recorder that falls behind says so" {
  start_display 64x48x24
  start_recording --no-damage
  kill -STOP "$xvfb"
  sleep 0.5
  kill -CONT "$xvfb"
  sleep 0.2
  finish_recording
  assert_contains "$(<log)" "fell behind"
}

@test "memory stays bounded while the output stalls" {
  start_display 640x480x24
  start_flicker 0
  # The pipe is open for reading, but nothing reads it.
  mkfifo pipe
  rdvrec -c dpcm-gr --fps 100 -o pipe 9<>pipe 3>&- &
  local pid=$! kib
  await memory_is_steady "$pid"

  kib=$(resident_kib "$pid")
  kill -KILL "$pid"
  assert_job_exits 137 "$pid"
  assert [ "$kib" -lt 700000 ]
}

@test "without an X display the recorder says what works" {
  fails 1 "DISPLAY is not set" rdvrec -o a.rdv
  assert_equal "$(files)" clip.raw
}

@test "the recording of glxgears is what the screen shows" {
  skip_if_sanitized
  start_display 320x200x24
  start_recording --gl --fps 30 -- glxgears -geometry 160x120 >/dev/null
  # Without a window manager the window lies in the corner. The key stops the gears.
  xdotool mousemove 50 50 key a
  await_screen_recorded -vf crop=160:120:0:0
  xdotool key Escape
  assert_job_exits 0 "$recorder"
  rdvdec --changed --timestamps a.rdv >changes
  assert [ "$(wc -l <changes)" -gt 3 ]
}

@test "wall-clock times survive a suspend and a recoding" {
  start_display 64x48x24
  ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$RDV_BUILD/tests/clock_jump.so start_recording
  touch suspended
  await newest_frame_is_an_hour_ahead
  finish_recording
  rdvenc a.rdv -c rle -o b.rdv

  local file
  for file in a.rdv b.rdv; do
    assert [ "$(seconds_ahead "$file" 0)" -le 0 ]
    assert [ "$(seconds_ahead "$file" -1)" -gt 3500 ]
    assert [ "$(seconds_ahead "$file" -1)" -le 3600 ]
  done
}
