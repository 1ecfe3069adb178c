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

# Succeeds if the command ends by itself under the limit: either well, or with exit code 1 and a line that says why.
survives_limit() { # OPTION VALUE COMMAND...
  run --separate-stderr with_ulimit "$1" "$2" timeout 20 "${@:3}"
  # The dynamic loader exits with 127 if the program does not even fit.
  [[ $status == 0 || ($status =~ ^(1|127)$ && -n ${stderr?}) ]] || fail "exit code $status under ulimit $1 $2: $stderr"
}

@test "no cap on memory makes a tool hang or abort" {
  if is_sanitized; then skip "a sanitized program needs terabytes of address space"; fi
  ff -f lavfi -i testsrc2=s=640x360:r=10:d=1 -pix_fmt bgr0 -c:v rawvideo -f nut - | rdvenc - -o a.rdv
  local kilobytes outcomes=
  for kilobytes in $(seq 30000 5000 200000) 2000000; do
    survives_limit -v "$kilobytes" rdvdec -q --verify a.rdv
    outcomes+=" $status"
    survives_limit -v "$kilobytes" rdvenc -qf a.rdv -o b.rdv
  done
  # The caps reach from too little to enough.
  assert_contains "$outcomes" " 1 "
  assert_equal "$status" 0
}
