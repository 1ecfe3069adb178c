#!/usr/bin/env bats
# librdv as other programs see it: the symbols that it exports, and the C examples that use it.

load ../shell/workspace

@test "the examples write and read frames" {
  write_frames a.rdv
  rdvdec --verify --json a.rdv >summary
  jq -ne 'input.duration == 3' summary

  # In frame 50, the square's left edge lies between columns 149 and 150.
  rdvdec a.rdv --frames 50 --format raw -o - >frame
  assert_equal "$(od -An -tx1 -j $(((100 * 320 + 149) * 3)) -N 6 frame)" " ff ff ff 00 00 00"

  printf 'P6\n320 240\n255\n' >header
  assert_same_output read_frame a.rdv 50 --and cat header frame
}

@test "the example does not overwrite a file" {
  write_frames a.rdv
  run -1 write_frames a.rdv
}

@test "only its owner may read a new file" {
  umask 022
  write_frames a.rdv
  assert_equal "$(stat -c %a a.rdv)" 600
}

@test "the library exports only its own names" {
  # Symbols of type A name versions.
  nm -D --defined-only "$RDV_BUILD"/lib*/librdv.so | awk '$2 != "A" {print $3}' >symbols
  assert [ "$(wc -l <symbols)" -gt 10 ]
  run -1 grep -v '^rdv_' symbols
}

@test "the example of a batch finds frames by time and converts YUV to RGB" {
  ff -f lavfi -i 'color=s=64x48:r=10:d=1,geq=lum=16+219*gte(N\,5):cb=128:cr=128' -pix_fmt yuv420p -c:v ffv1 a.mkv
  rdvenc a.mkv
  assert_prints $'10 frames and 0 other tracks\nframe 7: 255\nframe 4: 0' read_batch a.rdv 0.75 0.4
  fails 1 "has no frame at 1 s" read_batch a.rdv 1
}
