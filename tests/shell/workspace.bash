# shellcheck shell=bash
# Every .bats file loads this. It runs each test in an empty folder of its own, with the built programs on the PATH.
# RDV_BUILD names the build folder, and CTest sets it.
#
# The folder starts with "clip.raw": 30 different frames of 64x48 bgr0, which "${RAW[@]}" describes at 10 frames a
# second. A test fails at the first command or pipeline that fails, and its background jobs end with it.

bats_require_minimum_version 1.8.0
bats_load_library bats-support
bats_load_library bats-assert

RDV_SOURCES=$(realpath "${BASH_SOURCE[0]%/*}/../..")
# shellcheck source=tests/shell/checks.bash
source "$RDV_SOURCES/tests/shell/checks.bash"
# shellcheck source=tests/shell/media.bash
source "$RDV_SOURCES/tests/shell/media.bash"
# shellcheck source=tests/shell/servers.bash
source "$RDV_SOURCES/tests/shell/servers.bash"

# A file that defines a setup of its own calls this first.
enter_workspace() {
  set -o pipefail
  export RDV_SOURCES PATH=${RDV_BUILD:?names the build folder}/bin:$RDV_BUILD/tests:$PATH
  export PARALLEL_HOME=$BATS_TEST_TMPDIR SDL_AUDIODRIVER=dummy
  export XDG_RUNTIME_DIR=$BATS_TEST_TMPDIR # A test reaches only its own recorders.
  unset DISPLAY WAYLAND_DISPLAY RDV_RECORDER
  exec </dev/null
  mkdir "$BATS_TEST_TMPDIR/work"
  cd "$BATS_TEST_TMPDIR/work" || return
  frames 0 30 >clip.raw
}

leave_workspace() {
  local pid
  for pid in $(jobs -p); do kill "$pid" 2>/dev/null || true; done
}

setup() { enter_workspace; }
teardown() { leave_workspace; }

# Expects the command to exit with that code, and to print one line of error that contains the words.
fails() { # CODE WORDS COMMAND...
  local stderr stderr_lines
  run "-$1" --separate-stderr "${@:3}"
  [[ ${#stderr_lines[@]} == 1 && $stderr == *"$2"* ]] || fail "expected one line with '$2', but got: $stderr"
}

assert_contains() { # TEXT WORDS
  [[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"
}

refute_contains() { # TEXT WORDS
  [[ $1 != *"$2"* ]] || fail "did not expect '$2' in: $1"
}

# Expects two commands to succeed and to print the same bytes, and at least one. The word "--and" separates them.
assert_same_output() { # COMMAND... --and COMMAND...
  local first=()
  while [[ $1 != --and ]]; do
    first+=("$1")
    shift
  done
  "${first[@]}" >"$BATS_TEST_TMPDIR/first"
  "${@:2}" >"$BATS_TEST_TMPDIR/second"
  [[ -s $BATS_TEST_TMPDIR/first ]] || fail "${first[*]} printed nothing"
  cmp "$BATS_TEST_TMPDIR/first" "$BATS_TEST_TMPDIR/second"
}

# Runs the command again and again until it succeeds, for at most 30 seconds.
await() { # COMMAND...
  local deadline=$((SECONDS + 30))
  while ((SECONDS < deadline)); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.05
  done
  fail "never succeeded: $*"
}

# Prints the names of all files in the folder on one line, sorted, and with the hidden ones.
files() { find . ! -type d -printf '%P\n' | LC_ALL=C sort | paste -sd' '; }

# Runs the shell examples of a page of the manual.
examples() { # PAGE
  # shellcheck disable=SC2016 # The backquotes are those of Markdown.
  sed -n '/^```sh$/,/^```$/{/^```/!p}' "$RDV_SOURCES/$1" >"$BATS_TEST_TMPDIR/examples"
  [[ -s $BATS_TEST_TMPDIR/examples ]] || fail "$1 has no shell example"
  bash -e -o pipefail "$BATS_TEST_TMPDIR/examples"
}

# A sanitized librdv cannot be loaded into other programs, and a sanitized program needs far more memory.
is_sanitized() { [[ -n ${RDV_SANITIZE:-} ]]; }
