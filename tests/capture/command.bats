#!/usr/bin/env bats
# How "rdvrec -- COMMAND" runs the command: its input and output, its signals and its exit code.

load ../shell/workspace
load recorder

setup() {
  enter_workspace
  start_display 64x48x24
}

assert_recorded_with_exit_code() { # CODE COMMAND...
  rm -f a.rdv
  run "-$1" rdvrec -o a.rdv -- "${@:2}"
  rdvdec --verify a.rdv
}

# The test's folder is on the PATH, so that a bare name finds the files in it.
assert_cannot_run() { # CODE COMMAND
  local rdvrec=(env "PATH=/usr/bin:$PWD" "$RDV_BUILD/bin/rdvrec")
  fails "$1" "$2: cannot run" "${rdvrec[@]}" -o new.rdv -- "$2"
  fails "$1" "$2: cannot run" "${rdvrec[@]}" --gl -fo old.rdv -- "$2"
  fails "$1" "$2: cannot run" "${rdvrec[@]}" -fo old.rdv -- "$2"
}

# Prints the masks of the blocked and the ignored signals that a program gets from the launcher. Signals 32 and 33 are
# left out: glibc keeps them for itself, and its posix_spawn always ignores them.
signal_masks() { # LAUNCHER...
  local name mask
  "$@" grep -E '^Sig(Blk|Ign)' /proc/self/status | while read -r name mask; do
    printf '%s %x\n' "$name" $((0x$mask & ~(3 << 31)))
  done
}

@test "the command starts after the first frame, and its last picture is kept" {
  echo in | env -u DISPLAY rdvrec --display "$DISPLAY" --no-cursor --fps 2 -o a.rdv -- \
    sh -c 'xsetroot -solid white; cat' >printed
  echo in | cmp - printed

  rdvdec --verify a.rdv
  head -c $((64 * 48 * 3)) /dev/zero >black
  tr '\0' '\377' <black >white
  rdvdec a.rdv --frames 0 -o - | rgb - | cmp - black
  last_frame | cmp - white
}

@test "the command runs however short the recording is" {
  assert_same_output rdvrec --duration 1ms -o a.rdv -- echo ran --and echo ran
}

@test "the exit code is that which env would give" {
  echo 'exit 4' >no-interpreter-line
  chmod +x no-interpreter-line
  assert_recorded_with_exit_code 0 true
  assert_recorded_with_exit_code 3 sh -c 'exit 3'
  assert_recorded_with_exit_code 137 perl -e 'kill KILL => $$'
  assert_recorded_with_exit_code 4 ./no-interpreter-line
}

@test "a failed recording gives 125 only if the command does not fail" {
  fails 125 DISPLAY env -u DISPLAY rdvrec -o a.rdv -- touch ran
  run -125 rdvrec -o no/a.rdv -- touch ran
  assert_equal "$(files)" clip.raw

  run -125 rdvrec -o /dev/full -- sh -c 'sleep 1; touch ran'
  assert [ -f ran ]
  run -9 rdvrec -o /dev/full -- sh -c 'sleep 1; exit 9'
}

@test "the command's output stays out of the video" {
  rdvrec -q -o - -- echo words 2>log | rdvdec -q --verify -
  assert_equal "$(head -n 1 log)" words
}

@test "a signal finishes the file and reaches the command" {
  start_recording -- "$BATS_TEST_DIRNAME/wait-for-file" never
  await test -e started
  finish_recording 5
  rdvdec --verify a.rdv
}

@test "the command inherits no blocked signal and no descriptor" {
  assert_same_output signal_masks rdvrec --serve 0 -o a.rdv -- --and signal_masks env
  assert_same_output rdvrec --serve 0 -o b.rdv -- ls /proc/self/fd --and ls /proc/self/fd
}

@test "the command outlives a duration, and the file gets a default name" {
  run -6 rdvrec --duration 0.5 -- sh -c 'sleep 1; exit 6'
  run -0 --separate-stderr rdvdec --info rdvrec-20*.rdv
  assert_output --partial "0.500 s"
  fails 2 "name the output with -o" env -u DISPLAY rdvrec a.rdv
}

@test "a command that cannot run leaves the output alone" {
  echo '#! /no/shell -e' >orphan
  chmod +x orphan
  echo old >old.rdv
  mkdir folder

  assert_cannot_run 127 no-such-program
  assert_cannot_run 127 ./missing
  assert_cannot_run 127 orphan
  assert_cannot_run 126 ./clip.raw
  assert_cannot_run 126 clip.raw
  assert_cannot_run 126 ./folder
  assert_equal "$(files)" "clip.raw old.rdv orphan"
  echo old | cmp - old.rdv

  run -127 --separate-stderr env -u DISPLAY rdvrec --json -- ./missing
  assert_equal "$(jq -r .status <<<"$output")" failed
}

@test "the recorder says once that it waits for the command" {
  PATH=$BATS_TEST_DIRNAME:$PATH start_recording --duration 0.5 -- wait-for-file go
  await grep "waiting for wait-for-file to end" log
  rdvdec --verify a.rdv
  touch go
  assert_job_exits 0 "${recorder:?}"
  assert_equal "$(grep -c waiting log)" 1

  run -0 rdvrec -fo a.rdv -- true
  refute_output --partial waiting
}
