# shellcheck shell=bash
# Checks what a command prints, and runs commands under unusual conditions. Unlike a comparison of "$(command)", these
# checks also fail when the command does.

# Expects the command to succeed and to print exactly this text, followed by a newline, on its standard output.
assert_prints() { # TEXT COMMAND...
  "${@:2}" >"$BATS_TEST_TMPDIR/printed"
  diff -u --label expected --label printed - "$BATS_TEST_TMPDIR/printed" <<<"$1"
}

# Expects the command to succeed and to print nothing, not even a warning.
assert_silent() { # COMMAND...
  run -0 --keep-empty-lines "$@"
  assert_output ''
}

# Expects the last `run` to have printed this many lines.
assert_line_count() { # COUNT
  # shellcheck disable=SC2154 # Bats sets $output.
  assert_equal "$(printf %s "$output" | grep -c '')" "$1"
}

# Expects the last `run --separate-stderr` to have printed these words on its standard error.
assert_stderr_contains() { # WORDS
  assert_contains "${stderr?}" "$1"
}

# Expects the last `run` to have printed one JSON report, for which jq finds each condition true.
assert_report() { # CONDITION...
  local condition
  assert_line_count 1
  for condition; do
    jq -e "$condition" <<<"$output" >/dev/null || fail "expected $condition in: $output"
  done
}

# Expects the last `run` to have printed one JSON report for each of these statuses, in this order.
assert_statuses() { # STATUS...
  assert_line_count $#
  assert_equal "$(jq -r .status <<<"$output" | paste -sd' ')" "$*"
}

assert_near() { # NUMBER EXPECTED TOLERANCE
  jq -en --argjson number "$1" --argjson expected "$2" "\$number - \$expected | fabs <= $3" >/dev/null ||
    fail "expected $2 to within $3, but got: $1"
}

# Waits for a background job. Bats' own `run` cannot do that, because it runs in a subshell.
assert_job_exits() { # CODE PID
  local code=0
  wait "$2" || code=$?
  assert_equal "$code" "$1"
}

# Runs the command with the file on its standard input as a pipe, in which it cannot seek.
piped() { # FILE COMMAND...
  "${@:2}" < <(cat "$1")
}

# Runs the command with its standard output appended to the file.
redirected() { # FILE COMMAND...
  "${@:2}" >>"$1"
}

# Runs the command under a resource limit.
with_ulimit() { # OPTION VALUE COMMAND...
  (ulimit "$1" "$2" && "${@:3}")
}
