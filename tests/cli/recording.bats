#!/usr/bin/env bats
# How rdvenc records a pipe, and what is left when a signal or a full disk ends the recording.

load ../shell/workspace
load recording

# Records a pipe into "live.rdv" as $recorder. The pipe stays open but goes idle after 30 frames.
start_idle_recording() {
  rm -f pipe live.rdv
  mkfifo pipe
  exec 5<>pipe
  rdvenc - "${RAW[@]}" -o live.rdv --verify <pipe 3>&- 5>&- &
  recorder=$!
  cat clip.raw >&5
  await has_frames live.rdv 29
}

# Stops the recording of a real-time pipe as soon as its file has data, and expects that to be within four seconds.
assert_written_early() { # CODEC FFMPEG_OPTION...
  local recorder
  rm -f a.rdv
  ff -re -f lavfi -i testsrc=160x120:r=10:d=60 -threads 1 -flush_packets 1 -c:v "$@" - 2>/dev/null 3>&- |
    rdvenc - -o a.rdv 3>&- &
  recorder=$!
  await test -s a.rdv
  kill "$recorder"
  await rdvdec --verify a.rdv
  run -0 --separate-stderr rdvdec --info --json a.rdv
  assert_report '.duration >= 0 and .duration < 4'
}

@test "a signal finishes a recording" {
  for signal in INT TERM HUP; do
    start_idle_recording
    kill -s "$signal" "$recorder"
    wait "$recorder"
    assert_same_output stored_frames live.rdv --and cat clip.raw
  done
}

@test "a killed recording can still be exported" {
  start_idle_recording
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"
  # The file ends exactly between two frames.
  fails 3 "missing" rdvdec --verify live.rdv
  assert_unfinished_with_frames live.rdv 29
}

@test "a full disk ends even an idle recording, and the written part plays" {
  rdvenc clip.raw "${RAW[@]}" -c rdvideo
  size=$(file_size clip.rdv)
  mkfifo pipe
  exec 5<>pipe
  cat clip.raw >pipe 2>/dev/null 3>&- 5>&- &
  fails 1 "live.rdv: cannot write" \
    with_ulimit -f $((size / 2 / 1024)) rdvenc pipe "${RAW[@]}" -c rdvideo -o live.rdv
  assert_unfinished_with_frames live.rdv 2
}

@test "a slow pipe is written without long probing" {
  assert_written_early png -f image2pipe
  assert_written_early libx264 -tune zerolatency -f mpegts
  assert_written_early flv -f flv
}

@test "recording a part of an endless input ends" {
  run -0 --separate-stderr rdvenc /dev/zero "${RAW[@]}" --to 2 -o zero.rdv --json
  assert_report '.frames == 20'
}
