#!/usr/bin/env bats
# The limit on the size of a picture. The pictures are flat, which keeps the codec's work small.

load ../shell/workspace

@test "the largest picture works with the default memory limit" {
  # Pixels of 32 bits take the decoder the most memory.
  truncate -s 512M a.raw
  rdvenc a.raw --raw 16384x8192:bgr0@30 --verify
  rdvdec --verify a.rdv
  rdvdec a.rdv --verify -o a.mkv
}

@test "a larger picture is refused with a message that names the limit" {
  truncate -s 256M a.raw
  for format in 16384x16384:gray 16384x8193:gray 10400x10400:yuv420p 16384x8200:monob; do
    fails 1 "134217728 pixels" rdvenc a.raw --raw "$format@30"
  done
  printf 'P6\n30000 30000\n255\nabc' >a.ppm
  fails 1 "134217728 pixels" rdvenc a.ppm
}
