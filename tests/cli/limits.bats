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

# Expects the command to end by itself under that cap on memory: either well, or with an error that says why. It appends
# the exit code to the file "codes".
assert_survives_cap() { # KILOBYTES COMMAND...
  local code=0
  with_ulimit -v "$1" timeout 20 "${@:2}" 2>error || code=$?
  echo "$code" >>codes
  # The dynamic loader exits with 127 if the program does not even fit.
  [[ $code == 0 || ($code =~ ^(1|127)$ && -s error) ]] || fail "exit code $code with $1 kB: $(<error)"
}

@test "no cap on memory makes a tool hang or abort" {
  if is_sanitized; then skip "a sanitized program needs terabytes of address space"; fi
  ff -f lavfi -i testsrc2=s=640x360:r=10:d=1 -pix_fmt bgr0 -c:v rawvideo -f nut - | rdvenc - -o a.rdv
  for kilobytes in $(seq 30000 5000 200000) 2000000; do
    assert_survives_cap "$kilobytes" rdvdec -q --verify a.rdv
    assert_survives_cap "$kilobytes" rdvenc -qf a.rdv -o b.rdv
  done
  # The caps reach from too little to enough.
  grep -qx 1 codes
  assert_prints 0 tail -n 1 codes
}
