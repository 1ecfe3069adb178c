#!/usr/bin/env bats
# The pipe from wf-recorder that docs/recording.md describes, under a compositor without a screen.

load ../shell/workspace
load recorder

# Each test starts once "a.rdv" has some frames. The two ends of the pipe are $producer and $recorder.
setup() {
  enter_workspace
  start_compositor
  grim shot.png
  mkfifo pipe
  # The pipe takes the place of descriptor 3, so this job does not hold that of Bats.
  wf-recorder -D -c rawvideo -m nut -x bgr0 -f pipe:3 3>pipe >/dev/null 2>&1 &
  producer=$!
  rdvenc - -o a.rdv <pipe 3>&- &
  recorder=$!
  await has_more_frames_than 5
}

@test "a pipe from wf-recorder is what the screen shows" {
  kill -INT "$producer"
  assert_job_exits 0 "$recorder"
  rdvdec --verify a.rdv
  assert_same_output last_frame --and rgb shot.png
}

@test "a killed pipe still exports" {
  kill -KILL "$recorder" "$producer"
  assert_job_exits 137 "$recorder"
  decode_so_far a.rdv --json >report
  assert_jq report '.status == "unfinished" and .frames > 5'
}
