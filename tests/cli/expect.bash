# shellcheck shell=bash
# Expectations about exit codes, numbers, messages and frames.

# Expects the command to succeed and to print exactly the text.
assert_prints() { # TEXT COMMAND...
  local printed
  printed=$("${@:2}")
  assert_equal "$printed" "$1"
}

# Expects the command to succeed, and to write to neither standard output nor standard error.
assert_silent() { # COMMAND...
  run -0 --keep-empty-lines "$@"
  refute_output
}

# Waits for a background job. Bats' own "run" cannot do that, because it runs in a subshell.
assert_job_exits() { # CODE PID
  local code=0
  wait "$2" || code=$?
  assert_equal "$code" "$1"
}

# These two follow "run --separate-stderr".
assert_stderr_contains() { assert_contains "${stderr?}" "$1"; }
refute_stderr_contains() { refute_contains "${stderr?}" "$1"; }

# Expects a key of the JSON object to have the value, which is JSON too.
assert_field() { # JSON KEY VALUE
  assert_equal "$(jq -c "with_entries(select(.key == \"$2\"))" <<<"$1")" "{\"$2\":$3}"
}

assert_number() { [[ $1 =~ ^-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?$ ]] || fail "expected a number, but got '$1'"; }

assert_less() { # SMALLER LARGER
  assert_number "$1"
  assert_number "$2"
  awk "BEGIN {exit !($1 < $2)}" || fail "expected $1 to be less than $2"
}

assert_near() { # NUMBER WANTED TOLERANCE
  assert_number "$1"
  awk "BEGIN {exit !($2 - $3 <= $1 && $1 <= $2 + $3)}" || fail "expected $2 to within $3, but got $1"
}

# Expects an unfinished file to export with exit code 3, and to start with that many frames of "clip.raw".
assert_unfinished_with_frames() { # FILE COUNT
  local code=0
  rdvdec "$1" --format raw -o - >"$BATS_TEST_TMPDIR/pixels" || code=$?
  assert_equal "$code" 3
  cmp -n $(($2 * FRAME_BYTES)) "$BATS_TEST_TMPDIR/pixels" clip.raw
}

# Succeeds once a file that is being recorded has at least that many frames.
has_frames() { # FILE COUNT
  (($(rdvdec --timestamps "$1" | wc -l) >= $2))
}
