#!/usr/bin/env bats
# The lines that say what was done.

load ../shell/workspace

@test "an export is described as it was written" {
  make_clip
  run -0 --separate-stderr rdvdec clip.rdv -o a.raw
  assert_stderr_contains "a.raw: 30 frames, 64x48 bgr0, 369 kB, "
  refute_contains "${stderr?}" "ratio"

  run -0 --separate-stderr rdvdec clip.rdv --fps 5 -o a.mp4
  size=$(file_size a.mp4 | awk '{printf "%.3g kB", $1 / 1000}')
  assert_stderr_contains "15 frames from 30, 64x48 yuv420p, $size"

  run -0 --separate-stderr rdvdec clip.rdv --frames 1,2 -o %d.png --json
  assert_report '.output_frames == 2'
  assert_report ".output_bytes == $(file_size 1.png) + $(file_size 2.png)" ".bytes == $(file_size clip.rdv)"

  rdvdec clip.rdv -o - --json 2>report | cat >/dev/null
  run -0 grep '^{' report
  assert_report 'has("output_bytes") and .output_bytes == null'
}

@test "only a job that does not wait reports a speed" {
  run -0 --separate-stderr rdvenc clip.raw "${RAW[@]}" --device cpu
  assert_stderr_contains ", screen codec, "
  assert_stderr_contains " fps on cpu"

  run -0 --separate-stderr rdvenc - "${RAW[@]}" -o a.rdv < <(cat clip.raw)
  assert_stderr_contains "30 frames in 3.0 s"
  refute_contains "${stderr?}" "fps"

  start_display 64x48x24
  run -0 --separate-stderr rdvrec --duration 0.2 -o b.rdv
  assert_stderr_contains " in 0.2 s"
  refute_contains "${stderr?}" "fps on"

  run -0 --separate-stderr env -u DISPLAY rdvplay clip.rdv --headless --from 2.5
  assert_stderr_contains " dropped"
  refute_contains "${stderr?}" "fps"
}

@test "a frame rate that is too high for sharing gets a warning that names --fps" {
  rdvenc clip.raw --raw 64x48:bgr0@327 -o fast.rdv
  rdvenc clip.raw --raw 64x48:bgr0@60 -o usual.rdv
  run -0 --separate-stderr rdvdec fast.rdv -o a.mp4
  assert_stderr_contains "327 frames a second"
  assert_stderr_contains "--fps 60"

  run -0 rdvdec fast.rdv -o b.mkv
  refute_contains "$output" "--fps"
  run -0 rdvdec fast.rdv --fps 120 -o b.mp4
  refute_contains "$output" "--fps"
  run -0 rdvdec usual.rdv -o c.mp4
  refute_contains "$output" "--fps"
}
