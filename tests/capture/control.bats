#!/usr/bin/env bats
# Pausing, marking and stopping a running recorder, and what becomes of the marks.
# shellcheck disable=SC2154 # start_recording sets $recorder.

load ../shell/workspace
load recorder

setup() {
  enter_workspace
  start_display 64x48x24
}

# Records a black, a red and a blue picture, with a mark on the first frame of the last two.
record_marks() { # FIRST_TEXT SECOND_TEXT
  # shellcheck disable=SC2016 # The inner shell expands them.
  rdvrec -qo a.rdv --no-cursor --keyint 0.2 -- sh -ec 'sleep 0.2; rdvrec --pause; xsetroot -solid red; rdvrec --mark "$1"
    rdvrec --resume; sleep 0.3; xsetroot -solid blue; rdvrec --mark "$2"; sleep 0.2' sh "$@"
}

marks_of() { rdvdec --info --json "$1" | jq -r '[.marks[].text] | join(",")'; }

@test "a pause records nothing, leaves no gap, and keeps the wall clock true" {
  start_recording --no-cursor
  local before after
  before=$EPOCHREALTIME
  rdvrec --pause
  rdvrec --pause
  xsetroot -solid red
  sleep 1.5
  xsetroot -solid blue
  after=$EPOCHREALTIME
  rdvrec --resume --mark resumed
  await has_mark resumed
  rdvrec --stop
  assert_recording ".status == \"ok\""
  assert_job_exits 0 "$recorder"

  assert_prints "000000 0000ff" colours a.rdv
  rdvdec --timestamps a.rdv | jq -s '(map(.digest) | index(last)) as $blue | .[$blue - 1 : $blue + 1]' >seam
  assert_jq seam '.[1].time - .[0].time < 1'
  local black_time blue_time
  black_time=$(date -d "$(jq -r '.[0].wall_clock' seam)" +%s.%N)
  blue_time=$(date -d "$(jq -r '.[1].wall_clock' seam)" +%s.%N)
  jq -ne "$black_time < $after - 1.5 and $black_time > $before - 1 and $blue_time > $after - 0.04 and $blue_time < $after + 1"

  # Encoding again and joining keep the times on both sides.
  rdvenc -q a.rdv -c rle -o again.rdv
  rdvenc -q --join --no-gaps a.rdv again.rdv -o joined.rdv
  rdvdec --timestamps a.rdv again.rdv | jq -r .wall_clock | cut -c1-21 >expected
  rdvdec --timestamps joined.rdv | jq -r .wall_clock | cut -c1-21 | diff expected -
}

@test "USR1 pauses and resumes, and a paused recorder can be stopped" {
  start_recording --no-cursor
  kill -USR1 "$recorder"
  sleep 0.5
  xsetroot -solid red
  sleep 0.2
  xsetroot -solid blue
  kill -USR1 "$recorder"
  await_new_frame
  rdvrec --pause
  xsetroot -solid white
  rdvrec --mark last --stop
  assert_job_exits 0 "$recorder"
  assert_prints "000000 0000ff" colours a.rdv
  assert_prints "frame 1,last" marks_of a.rdv
}

@test "a mark lies on a frame that shows what was drawn before it, and its text stays text" {
  local text=$'<b>"ü 日本"\\ %s \e[31m\n2'
  record_marks "$text" second
  assert_events a.rdv 'map(keys_unsorted) == [range(2) | ["time", "frame", "type", "text"]] and .[0].type == "mark"'
  rdvdec --events a.rdv >events
  assert_equal "$(jq -sr '.[0].text' events)" "$text"
  assert_prints ff0000 colours a.rdv --frames "$(jq -s '.[0].frame' events)"
  assert_prints 0000ff colours a.rdv --at "$(jq -s '.[1].time' events)"
  assert_equal "$(rdvdec --info --json a.rdv | jq -c '.marks[]')" "$(jq -c 'del(.type)' events)"
  run -0 rdvdec --info a.rdv
  assert_line --regexp '^  mark +[0-9.]+ s, frame [0-9]+: <b>"ü 日本".* %s \\x1b\[31m\\x0a2$'
}

@test "marks survive cuts, joins, encoding, pipes and a kill" {
  record_marks one two
  local two
  two=$(rdvdec --events a.rdv | jq -s '.[1].frame')
  rdvenc -q a.rdv --frames "$two:" -o tail.rdv
  assert_events tail.rdv 'map([.frame, .time, .text]) == [[0, 0, "two"]]'
  rdvenc -q a.rdv --frames ":$two" -o head.rdv
  assert_prints one marks_of head.rdv
  assert_equal "$(grep -ca two head.rdv)" 0
  rdvenc -q --join --no-gaps tail.rdv head.rdv -o joined.rdv
  assert_prints two,one marks_of joined.rdv
  rdvenc -q a.rdv -c archive --verify -o archive.rdv
  assert_same_output rdvdec --events a.rdv --and piped archive.rdv rdvdec --events -

  start_recording --fps 1
  rdvrec --pause --mark "frame 1"
  await has_mark "frame 1"
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"
  run -3 --separate-stderr rdvdec --info --json a.rdv
  assert_report '.marks[0].text == "frame 1"'
  fails 1 "no recorder of this user is running" rdvrec --stop
  assert_equal "$(ls -A "$XDG_RUNTIME_DIR/rdv")" ""
}

@test "marks become chapters in exports" {
  record_marks "één <b>" two
  local times kind
  mapfile -t times < <(rdvdec --events a.rdv | jq .time)
  for kind in mkv mp4 mov webm; do
    run -0 rdvdec a.rdv -o "a.$kind"
    refute_output --partial marks
    ffprobe -v error -show_chapters -of json "a.$kind" | jq '[.chapters[] | select(.tags.title != "Start")]' >chapters
    assert_jq chapters 'map(.tags.title) == ["één <b>", "two"]'
    assert_near "$(jq -r '.[0].start_time' chapters)" "${times[0]}" 0.002
    assert_near "$(jq -r '.[1].start_time' chapters)" "${times[1]}" 0.002
  done
  rdvdec -q a.rdv -fo a.mkv --verify
  rdvdec -q --verify a.rdv --against a.mkv
  rdvenc -q a.mkv -o back.rdv
  assert_prints "één <b>,two" marks_of back.rdv
  rdvdec -q back.rdv -o back.mkv
  assert_equal "$(probe chapter=id back.mkv | wc -w)" 2
}

@test "a command reaches its own recorder, and anyone else the only one" {
  fails 1 "no recorder of this user is running" rdvrec --pause
  start_recording
  assert_equal "$(stat -c %a "$XDG_RUNTIME_DIR/rdv" "$XDG_RUNTIME_DIR"/rdv/* | paste -sd' ')" "700 600"
  rdvrec -qo b.rdv -- sh -c 'rdvrec --mark inner && ! env -u RDV_RECORDER rdvrec --stop 2>refusal'
  assert_contains "$(<refusal)" "2 recorders are running"
  assert_contains "$(<refusal)" "/rdv/$recorder-"
  rdvrec --mark outer --stop
  assert_prints inner marks_of b.rdv
  assert_prints outer marks_of a.rdv
  assert_job_exits 0 "$recorder"

  run -1 rdvrec -qo c.rdv -- sh -c 'rdvrec --stop && rdvdec -q --verify c.rdv && rdvrec --mark late'
  assert_output --partial "the recorder that RDV_RECORDER names is not running"
}

@test "a folder that others can enter is not used, and the recording goes on" {
  mkdir -m 755 "$XDG_RUNTIME_DIR/rdv"
  run -0 rdvrec -o a.rdv --duration 0.1
  assert_output --partial "only signals can control this recorder"
  fails 1 "is not a folder that only this user can enter" rdvrec --stop
}

@test "requests that make no sense are refused" {
  fails 2 "a mark needs a text" rdvrec --mark ''
  fails 2 "at most 1000 bytes" rdvrec --mark "$(printf %01001d 0)"
  fails 2 "excludes" rdvrec --pause --resume
  fails 2 "excludes" rdvrec --stop -o a.rdv
  fails 2 "take no command" rdvrec --mark x -- true
}

@test "on a terminal the status line shows the time, the size, a pause and the sound's level" {
  start_sound_server
  ff -f lavfi -i 'aevalsrc=0.5*sin(2*PI*440*t):s=48000:c=stereo:d=60' -f s16le tone
  pacat -d t --rate 48000 <tone 3>&- &
  script -qefc 'rdvrec -o a.rdv --audio t.monitor' terminal >/dev/null 3>&- &
  await grep -E 'a.rdv: recording 0:[0-9]+, [0-9.]+ kB, sound \[#{9} \] +-6 dB' terminal
  rdvrec --pause
  await grep 'paused at 0:' terminal
  rdvrec --stop
}

@test "sound is in step with the picture after ten pauses, and has nothing from them" {
  start_sound_server
  # Each sample of this sawtooth is its own number, so the recording tells when it was played.
  perl -e 'print pack "V*", 1 .. 60 * 48000' | pacat -d t --rate 48000 --latency-msec 1000 3>&- &
  start_recording --audio t.monitor
  sleep 1.2
  for _ in {1..10}; do
    rdvrec --pause
    sleep 0.25
    rdvrec --resume
    sleep 0.2
    rdvrec --mark middle
    sleep 0.2
  done
  rdvrec --stop
  rdvdec -q a.rdv -o - | ff -i - -af aresample=first_pts=0 -f s16le sound

  local frame time wall_clock sample
  rdvdec --timestamps a.rdv >frames
  for frame in $(rdvdec --events a.rdv | jq .frame); do
    read -r time wall_clock < <(jq -r "select(.frame == $frame) | [(.time * 48000 | round), .wall_clock] | @tsv" frames)
    sample=$(od -An -tu4 -j $((time * 4)) -N4 sound)
    jq -n "$(date -d "$wall_clock" +%s.%N) - $sample / 48000"
  done | jq -s . >delays
  assert_jq delays 'length == 10 and max - min < 0.06'

  # The samples are consecutive but for the pauses, each of which is missing whole.
  perl -0777 -ne '@s = grep $_, unpack "V*"; $s[$_] - $s[$_ - 1] > 0.2 * 48000 and print "pause\n" for 1 .. $#s' sound >jumps
  assert_equal "$(wc -l <jumps)" 10
}

@test "a source that has stalled moves no sound out of a pause" {
  start_sound_server
  perl -e 'print "L" x 100000' >loud
  rdvrec -qo a.rdv --audio t.monitor -- sh -ec 'sleep 0.5; pactl suspend-sink t 1; sleep 1; pactl suspend-sink t 0
    sleep 0.1; rdvrec --pause; sleep 0.3; pacat -d t --rate 48000 --latency-msec 100 <loud; sleep 0.5; rdvrec --resume; sleep 0.5'
  rdvdec -q a.rdv -o a.wav
  assert [ "$(file_size a.wav)" -gt 100000 ]
  assert_equal "$(grep -ca LLLLLLLL a.wav)" 0
}

@test "an OpenGL program is paused and marked too" {
  skip_if_sanitized
  start_recording --gl --fps 30 -- glxgears -geometry 64x48
  rdvrec --pause
  sleep 1.5
  rdvrec --resume --mark resumed
  await_new_frame
  local count
  count=$(frame_count)
  await has_more_frames_than $((count + 3))
  finish_recording 143
  assert_recording '.status == "ok"'
  rdvdec --timestamps a.rdv | jq -s 'map(.wall_clock |= (.[:19] + "Z" | fromdate) + ("0" + .[19:26] | tonumber))' >frames
  assert_jq frames '(last.wall_clock - first.wall_clock) - last.time > 1.5'
  assert_events a.rdv 'map(.text) == ["resumed", "frame 1"]'

  # A program that has stopped drawing needs no new frame for a mark.
  # shellcheck disable=SC2016 # The inner shell expands it.
  rdvrec -qo idle.rdv --gl -- timeout 60 sh -c 'glxgears -geometry 64x48 & until test -s idle.rdv; do sleep 0.1; done
    kill $!; sleep 0.6; rdvrec --mark idle; sleep 0.6'
  assert_events idle.rdv 'length == 1 and .[0].time > 0.5'
}

@test "the examples of the manual run" {
  run -0 examples docs/events.md
  assert_output --partial '"type":"mark","text":"Logged in"}'
  assert_prints "Start page,Logged in" marks_of plain.rdv
}
