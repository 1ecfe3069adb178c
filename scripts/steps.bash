# shellcheck shell=bash
# Runs the steps of a long check, and prints how long each took, also when one fails.

step_times=()
trap 'printf "\n"; printf "%s\n" "${step_times[@]}" "$(printf "%5d s  in all" "$SECONDS")"' EXIT

step() { # NAME COMMAND...
  local start=$SECONDS status=0
  printf '\n== %s\n' "$1"
  "${@:2}" || status=$?
  step_times+=("$(printf '%5d s  %s' $((SECONDS - start)) "$1")")
  if ((status != 0)); then
    step_times[-1]+=": FAILED"
    exit "$status"
  fi
}
