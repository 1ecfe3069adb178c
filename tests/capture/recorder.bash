# shellcheck shell=bash
# Runs the recorder beside a test, and looks into "a.rdv" while it grows and afterwards.
#
# A condition for `await` runs without `set -e`, so the functions here join their steps with && or return early.

# A test that fails may leave a job stopped, and a stopped job cannot end.
teardown() {
  local pid
  for pid in $(jobs -p); do kill -CONT "$pid" 2>/dev/null || true; done
  leave_workspace
}

skip_if_sanitized() {
  if is_sanitized; then skip "a sanitized librdv cannot be loaded into other programs"; fi
}

# Starts to record "a.rdv", and waits for the first frame. The process is $recorder, and its messages go to "log".
start_recording() { # [RDVREC_ARGUMENT...]
  rm -f a.rdv
  rdvrec -o a.rdv "$@" 2>log 3>&- &
  recorder=$!
  await test -s a.rdv
}

finish_recording() { # [EXIT_CODE]
  kill "$recorder"
  assert_job_exits "${1:-0}" "$recorder"
}

# Runs rdvdec on a file that may still grow. It prints all whole frames of such a file, and exits with 3.
decode_so_far() { rdvdec "$@" || (($? == 3)); }

frame_count() { decode_so_far -q --timestamps a.rdv | wc -l; }

has_more_frames_than() { # COUNT
  local count
  count=$(frame_count) && ((count > $1))
}

# Prints the pixels of the newest frame.
last_frame() {
  local count
  count=$(frame_count) && decode_so_far -q a.rdv --frames $((count - 1)) --format nut -o - | rgb -
}

last_frame_has_size() { # WIDTH HEIGHT
  local bytes
  bytes=$(last_frame | wc -c) && ((bytes == $1 * $2 * 3))
}

# Expects a jq condition to be true of the JSON in a file.
assert_jq() { # FILE CONDITION
  jq -ne "input | $2" "$1" >/dev/null || fail "expected $2 in: $(<"$1")"
}

# Expects "a.rdv" to be finished and whole, and a jq condition to be true of its summary.
assert_recording() { # CONDITION
  rdvdec --verify --json a.rdv >"$BATS_TEST_TMPDIR/summary"
  assert_jq "$BATS_TEST_TMPDIR/summary" "$1"
}

# Prints by how many seconds the wall-clock time of a frame lies in the future. The index -1 names the newest frame.
seconds_ahead() { # FILE INDEX
  local time
  time=$(decode_so_far -q --timestamps "$1" | jq -ers ".[$2].wall_clock") &&
    time=$(date -d "$time" +%s) &&
    echo $((time - EPOCHSECONDS))
}

# Repeats the gesture of a user until the process has ended, since nothing shows when it starts to listen.
repeat_until_exit() { # PID XDOTOOL_ARGUMENT...
  local deadline=$((SECONDS + 60))
  while kill -0 "$1" 2>/dev/null; do
    ((SECONDS < deadline)) || fail "the process did not end after: ${*:2}"
    xdotool "${@:2}"
  done
}

# Shows a green window, whose ID is $window, half under a red one. It takes that long to repaint.
show_covered_window() { # MILLISECONDS
  covered_window "$1" >id 3>&- &
  await test -s id
  # shellcheck disable=SC2034 # The tests use it.
  window=$(<id)
}

# Shows an xterm, whose ID is $window, that prints what is added to the file "text".
show_terminal() { # [XTERM_OPTION...]
  : >text
  xterm -T shown "$@" -e 'tail -s 0.02 -f text' 2>/dev/null 3>&- &
  # shellcheck disable=SC2034 # The tests use it.
  window=$(xdotool search --sync --onlyvisible --name shown)
}
