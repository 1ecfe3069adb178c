#!/usr/bin/env bats
# The live stream of "rdvrec --serve", and its viewers. All connections stay on the loopback interface.

load ../shell/workspace
load recorder

# Starts a recording that is served at $address.
start_serving() { # [RDVREC_ARGUMENT...]
  start_recording --serve 0 "$@"
  address=$(grep -o 'tcp://127\.0\.0\.1:.*' log)
}

# Connects to the server, reads the start of the stream and leaves.
visit() {
  local host port token connection
  IFS=:/ read -r host port token <<<"${address#tcp://}"
  exec {connection}<>"/dev/tcp/$host/$port"
  echo "RDV1 $token" >&"$connection"
  assert_equal "$(head -c 100 <&"$connection" | wc -c)" 100
  exec {connection}>&-
}

key_frame_count() { decode_so_far -q --timestamps a.rdv | jq -s 'map(select(.key)) | length'; }

# A viewer makes a temporary file when the stream starts.
has_joined() { # VIEWER_PID
  find "/proc/$1/fd" -lname '*/rdv-*deleted*' | grep .
}

# Succeeds if the viewer's display shows the same as the recorded one.
viewer_shows() { # RECORDED_DISPLAY
  DISPLAY=$1 screen_pixels >original && [[ -s original ]] && screen_pixels | cmp - original
}

repaint_brings_a_key_frame() { # RECORDED_DISPLAY
  local count
  DISPLAY=$1 xsetroot -mod $((RANDOM % 14 + 2)) $((RANDOM % 14 + 2)) && count=$(key_frame_count) && ((count > 1))
}

key_saves_a_screenshot() { xdotool key s && compgen -G '*.png'; }

@test "a late viewer sees the screen with every codec" {
  start_display 64x48x24
  local codec
  for codec in screen rdvideo dpcm-gr diff-index rle archive; do
    echo "$codec"
    xsetroot -solid black
    start_serving --no-cursor -c "$codec"
    xsetroot -mod 3 5 -fg red
    sleep 0.2
    rdvplay --headless --screenshot "$codec.png" "$address"
    assert_same_output rgb "$codec.png" --and screen_pixels
    finish_recording
  done
}

@test "a viewer catches up after a stall, and ends with the recording" {
  start_display 64x48x24
  start_serving
  rdvplay --headless --json "$address" >report 3>&- &
  local viewer=$!
  await has_joined "$viewer"
  kill -STOP "$viewer"
  sleep 1
  kill -CONT "$viewer"
  sleep 2
  finish_recording
  assert_job_exits 0 "$viewer"
  assert_jq report '.status == "ok" and (.delay | numbers) < 0.5'
}

@test "viewers of a quiet screen add no key frame to the file" {
  start_display 64x48x24
  xsetroot -mod 3 5
  start_serving --no-cursor
  for _ in {1..10}; do visit; done
  finish_recording
  rdvdec --verify a.rdv
  assert_equal "$(key_frame_count)" 1
}

@test "viewers of an OpenGL program add no key frame to the file" {
  skip_if_sanitized
  start_display 64x48x24
  start_serving --gl --fps 1 -- glxgears >/dev/null
  for _ in {1..10}; do visit; done
  finish_recording 143
  rdvdec --verify a.rdv
  assert_equal "$(key_frame_count)" 1
}

# The viewer starts on the second stream, and moves to the recording's own once the screen has been busy.
@test "a viewer sees every change on either stream and at the switch" {
  start_display 320x240x24
  local recorded=$DISPLAY
  xsetroot -mod 3 5
  show_covered_window 0
  start_serving --no-cursor

  start_display 320x240x24
  rdvplay "$address" 3>&- &
  local viewer=$!
  await xdotool search --name rdvplay
  await viewer_shows "$recorded"

  DISPLAY=$recorded xdotool windowmove --sync "${window:?}" 100 99
  await viewer_shows "$recorded"
  DISPLAY=$recorded xdotool windowmove --sync "$window" 200 99
  await viewer_shows "$recorded"
  assert_equal "$(key_frame_count)" 1

  await repaint_brings_a_key_frame "$recorded"
  DISPLAY=$recorded xdotool windowmove --sync "$window" 50 99
  await viewer_shows "$recorded"

  finish_recording
  xdotool key q
  assert_job_exits 0 "$viewer"
}

@test "the token shows nowhere but in the recorder's message" {
  start_display 320x240x24
  start_serving
  local token=${address##*/}
  assert_equal "${#token}" 32

  # The file "seen" collects all that a viewer shows: its messages, command line, title and screenshots' names.
  rdvplay --json "$address" >>seen 2>&1 3>&- &
  local viewer=$!
  await xdotool search --name rdvplay
  await key_saves_a_screenshot
  {
    tr -d '\0' <"/proc/$viewer/cmdline"
    xdotool search --name rdvplay getwindowname
    stat -c '%a %n' -- *.png
  } >>seen
  xdotool key q
  assert_job_exits 0 "$viewer"
  RDV_ADDRESS=$address rdvplay --headless --screenshot b.png >>seen 2>&1
  finish_recording

  run -0 cat seen
  refute_output --partial "$token"
  assert_output --regexp '127\.0\.0\.1:[0-9]+ - rdvplay'
  assert_output --partial "600 rdvplay-0"
  assert_output --partial " -> b.png"

  run -1 rdvplay "$address"
  assert_output --partial "cannot connect"
  refute_output --partial "$token"
  run -2 rdvplay "$address" "$address" --wrong
  refute_output --partial "$token"
  run ! rdvenc "$address"
  refute_output --partial "$token"
}

@test "what is wrong with an address is named" {
  start_display 64x48x24
  start_serving
  fails 1 "the token is wrong" rdvplay --headless "${address}0"
  finish_recording

  unset DISPLAY
  fails 1 "cannot connect" rdvplay --headless "$address"
  fails 2 TOKEN rdvplay --headless "${address%/*}"
  fails 2 PORT rdvrec --serve here
}
