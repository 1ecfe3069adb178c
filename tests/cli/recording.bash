# shellcheck shell=bash
# Examines recordings that are still being written, or that were never finished.

# Succeeds once the file has at least that many frames.
has_frames() { # FILE COUNT
  (($(rdvdec --timestamps "$1" | wc -l) >= $2))
}

# Expects the file to export with exit code 3, and to start with that many frames of "clip.raw".
assert_unfinished_with_frames() { # FILE COUNT
  local code=0
  stored_frames "$1" >"$BATS_TEST_TMPDIR/pixels" || code=$?
  assert_equal "$code" 3
  cmp -n $(($2 * FRAME_BYTES)) "$BATS_TEST_TMPDIR/pixels" clip.raw
}
