#!/usr/bin/env bats
# Recordings of which only the end is kept, or nothing: --last and --only-on-failure.
# shellcheck disable=SC2154 # start_recording sets $recorder.

load ../shell/workspace
load recorder

setup() {
  enter_workspace
  start_display 64x48x24
}

@test "the latest stretch is kept, with its sound, marks, input events and wall-clock times" {
  start_sound_server
  run -0 --separate-stderr rdvrec -o a.rdv --json --last 1 --no-cursor --audio t.monitor --input all -- sh -ec \
    'rdvrec --mark early; xdotool key a keydown ctrl; xsetroot -solid red; sleep 3.5; xsetroot -solid blue
     rdvrec --mark late; sleep 0.1'
  assert_report '.duration >= 1 and .duration < 2' ".bytes == $(stat -c %s a.rdv)"
  assert_recording ".frames == $(jq .frames <<<"$output")"
  assert_prints "ff0000 0000ff" colours a.rdv
  assert_events a.rdv 'map(.text // .key) == ["Control_L", "late", "Control_L"]'
  assert [ "$(seconds_ahead a.rdv -1)" -ge -5 ]
  assert_equal "$(ls -A)" $'a.rdv\nclip.raw'

  run -0 rdvdec a.rdv --verify -o a.mkv
  assert_near "$(probe format=start_time a.mkv)" 0 0
  assert [ "$(ff -i a.mkv -f s16le - | wc -c)" -gt $((4 * 48000 * 9 / 10)) ]
}

@test "a recording that is shorter than the stretch is kept whole" {
  rdvrec -qo a.rdv --last 1m --no-cursor -- xsetroot -solid red
  assert_prints "000000 ff0000" colours a.rdv
}

@test "disk and memory stay flat over ten times the stretch, and a killed recorder leaves it" {
  start_display 320x200x24
  glxgears -geometry 320x200 >/dev/null 3>&- &
  start_recording --last 0.6 -c rle
  chmod 640 a.rdv
  for _ in {1..40}; do
    sleep 0.2
    echo "{\"disk\": $(stat -c %s a.rdv), \"memory\": $(awk '/RssAnon/ {print $2}' "/proc/$recorder/status"),
      \"files\": $(find "/proc/$recorder/fd" -mindepth 1 | wc -l)}"
  done | jq -s . >samples
  fails 1 "being recorded" rdvrec -fo a.rdv
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"

  # Without the limit the file would grow to over 240 frames.
  local frame_bytes
  frame_bytes=$(decode_so_far -q --timestamps a.rdv | jq -s 'map(.bytes) | max')
  assert_jq samples "(map(.disk) | max) < 100 * $frame_bytes"
  assert_jq samples '(.[20:] | map(.files) | min) <= (.[:20] | map(.files) | min)'
  is_sanitized || assert_jq samples '(.[20:] | map(.memory) | min) < 1.2 * (.[:20] | map(.memory) | max)'
  run -3 --separate-stderr rdvdec --verify --json a.rdv
  assert_report '.status == "unfinished"' '.duration >= 0.6 and .duration < 2.5'
  assert_equal "$(stat -c %a a.rdv)" 640
}

@test "an OpenGL program's latest stretch is kept" {
  skip_if_sanitized
  run -124 rdvrec -qo a.rdv --last 0.5 --gl --fps 30 -- timeout 4 glxgears -geometry 64x48
  assert_recording '.duration >= 0.5 and .duration < 2'
}

@test "the file stays only if the command fails" {
  run -0 rdvrec -o a.rdv --only-on-failure -- true
  assert_output --partial "the command has succeeded, so a.rdv is removed"
  rdvrec -qo a.rdv --only-on-failure --last 1 --duration 0.1 -- sleep 0.5
  assert_equal "$(ls -A)" clip.raw

  run -7 rdvrec -qo a.rdv --only-on-failure -- sh -c 'exit 7'
  assert_recording '.frames > 0'
  run -139 rdvrec -qo crash.rdv --only-on-failure --duration 0.1 -- sh -c 'sleep 0.5; kill -SEGV $$'
  rdvdec -q --verify crash.rdv

  rdvrec -qo b.rdv --only-on-failure -- sh -c 'rdvrec --stop; mv b.rdv kept.rdv; echo mine >b.rdv'
  assert_prints mine cat b.rdv
  rdvrec -qo c.rdv --only-on-failure -- sh -c 'mv c.rdv moved.rdv; echo mine >c.rdv'
  assert_prints mine cat c.rdv
}

@test "both need a file, and --only-on-failure a command" {
  fails 2 "--last needs a file" rdvrec --last 5 -o -
  fails 2 "--only-on-failure needs a file" rdvrec --only-on-failure -o /dev/null -- true
  fails 2 "--only-on-failure needs a command" rdvrec --only-on-failure
  fails 2 "must be more than 0" rdvrec --last 0
}
