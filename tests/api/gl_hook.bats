#!/usr/bin/env bats
# The hook that "rdvrec --gl" loads into a program. Mesa draws and the CPU encodes. The tests that also run on a GPU are
# in gl_test.cpp.

load ../shell/workspace

skip_if_sanitized() {
  if is_sanitized; then skip "a sanitized librdv cannot be loaded into other programs"; fi
}

# Succeeds if the wall-clock time of the newest frame lies about an hour in the future.
newest_frame_is_an_hour_ahead() {
  local time
  time=$(rdvdec --timestamps a.rdv | jq -rs 'last.wall_clock')
  (($(date -d "$time" +%s) > EPOCHSECONDS + 3500))
}

@test "the swapped window is recorded while another is read" {
  skip_if_sanitized
  start_display 64x48x24
  rdvrec --gl --device cpu -o a.rdv -- glx_program
  perl -e 'print "\0\xff\0" x (3 * 16 * 16)' >green
  rdvdec -q a.rdv --frames :3 --pix-fmt rgb24 --format raw -o - | cmp - green
}

@test "a write error is reported while the program is idle" {
  skip_if_sanitized
  start_sound_server
  QUIET=1 rdvrec --gl --audio -o /dev/full -- egl_program gl 1 40 30 60 2>log 3>&- &
  local recorder=$!
  await grep "the recording is over" log
  kill "$recorder"
  assert_job_exits 143 "$recorder"
  assert_contains "$(<log)" "/dev/full: cannot write: No space"
}

@test "wall-clock times survive a suspend" {
  skip_if_sanitized
  QUIET=1 LD_PRELOAD=$RDV_BUILD/tests/clock_jump.so \
    rdvrec --gl --device cpu --fps 20 -o a.rdv -- egl_program gl 2000 40 30 3>&- &
  await test -s a.rdv
  touch suspended
  await newest_frame_is_an_hour_ahead
}

@test "the hook does not depend on libstdcxx" {
  run -0 ldd "$RDV_BUILD"/lib*/rdv/gl-hook.so
  refute_output --partial libstdc++
}

@test "a recording that gets no frame leaves no file" {
  fails 125 "has shown no frame" rdvrec --gl -o a.rdv -- true
  fails 125 "cannot write" rdvrec --gl -o no/a.rdv -- touch ran
  fails 2 "needs a command" rdvrec --gl -o a.rdv
  assert_equal "$(files)" clip.raw
}
