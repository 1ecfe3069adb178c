#!/usr/bin/env bats
# How much damage can cost, and what --salvage recovers. The tests that damage a chosen chunk are in salvage_test.cpp.

load ../shell/workspace

# Encodes "a.raw" at one frame a minute, and expects key frames at exactly those minutes.
assert_key_frames() { # MINUTES RDVENC_OPTION...
  local keys
  rdvenc -qf a.raw --raw 64x48:bgr0@1/60 "${@:2}"
  rdvdec -q --verify a.rdv
  keys=$(rdvdec --timestamps a.rdv | jq 'select(.key).frame' | paste -sd' ')
  assert_equal "$keys" "$1"
}

@test "a changing picture gets a key frame every ten minutes" {
  # The first byte of the picture changes until minute 24, and again in minutes 50 and 51.
  frames 0 1 | perl -0777 -ne 'for $minute (0 .. 69) {
    substr($_, 0, 1) = chr $minute if $minute < 25 || $minute == 50 || $minute == 51;
    print }' >a.raw
  assert_key_frames "0 10 20 50"
  assert_key_frames "0 10 20 50" -j1 -c rdvideo
  assert_key_frames "0 60" --keyint 1h
}

@test "recordings that follow each other in one file are kept apart" {
  make_talk
  ff -f lavfi -i testsrc2=s=64x48:r=10:d=5 -f lavfi -i sine=880:d=5 \
    -pix_fmt yuv420p -c:v ffv1 -c:a flac -frame_size 4608 long.mkv
  rdvenc talk.mkv long.mkv --keyint 1
  size=$(file_size talk.rdv)
  head -c $((size / 2)) talk.rdv >half.rdv
  cat half.rdv long.rdv talk.rdv >all.rdv

  run -3 rdvdec --salvage half.rdv -o alone.rdv
  run -3 --separate-stderr rdvdec --salvage - -o a.rdv < <(cat all.rdv)
  assert_stderr_contains "a-2.rdv has 50 frames"
  assert_same_output cat a.rdv --and cat alone.rdv
  rdvdec --verify --against long.mkv a-2.rdv
  rdvdec --verify --against talk.mkv a-3.rdv

  run -3 rdvdec --salvage all.rdv -o b.mkv
  assert_same_output picture_hashes b-2.mkv --and picture_hashes long.mkv
  assert_same_output audio_hashes b-3.mkv --and audio_hashes talk.mkv

  run -3 --separate-stderr redirected /dev/null rdvdec --salvage all.rdv -o -
  assert_stderr_contains "is left out"
}
