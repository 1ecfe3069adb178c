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

# Expects a jq condition to be true of the list of a file's marks and input events.
assert_events() { # FILE CONDITION [RDVDEC_OPTION...]
  decode_so_far -q --events "$1" "${@:3}" | jq -s . >"$BATS_TEST_TMPDIR/events"
  assert_jq "$BATS_TEST_TMPDIR/events" "$2"
}

# Waits until the recorder has taken a frame after this call, and has written it.
await_new_frame() {
  local text="frame $((++awaited_frames))"
  rdvrec --mark "$text"
  await has_mark "$text"
}

has_mark() { decode_so_far -q --events a.rdv | grep -F "\"$1\""; }

# Prints the first pixel of each selected frame in hexadecimal, without repeats.
colours() { # FILE [RDVDEC_OPTION...]
  rdvdec -q "$@" -o - | ff -i - -vf crop=1:1:0:0 -fps_mode passthrough -pix_fmt rgb24 -f rawvideo - |
    od -An -v -tx1 -w3 | tr -d ' ' | uniq | paste -sd' '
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
