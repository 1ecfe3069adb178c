#!/usr/bin/env bats
# Small sources that ask for too much. limits_test.cpp does the same with .rdv files, which it has to forge.

load ../shell/workspace

@test "a source that claims a huge picture is refused" {
  printf 'P6\n30000 30000\n255\nabc' >a.ppm
  fails 1 "a.ppm: " with_ulimit -t 5 rdvenc a.ppm

  printf 'YUV4MPEG2 W16385 H2 F25:1 Cmono\nFRAME\n' >b.y4m
  head -c $((2 * 16385)) /dev/zero >>b.y4m
  fails 1 16384 rdvenc b.y4m
}
