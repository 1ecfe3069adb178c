#!/usr/bin/env bats
# scripts/measure-speed on a tiny clip. These tests check its tables, and never a speed.

load ../shell/workspace

setup() {
  enter_workspace
  export PYTHONDONTWRITEBYTECODE=1
  ff -f lavfi -i testsrc=s=96x64:r=10:d=1 -pix_fmt bgr0 -c:v ffv1 clip.mkv
  rdvenc -q clip.mkv -o other.rdv
}

measure() { "$RDV_SOURCES/scripts/measure-speed" "$@" --runs 1 --seconds 1; }

# Expects a row with that clip and case, and with at least that many figures.
assert_row() { # CLIP CASE FIGURES
  assert_line --regexp "^\| $1 \| $2 \|( [0-9][0-9,.]* \|){$3}"
}

@test "commands get a row for each clip and a mean" {
  run -0 measure commands clip.mkv other.rdv
  assert_row clip 'screen -e fast' 7
  assert_row other screen 6
  assert_row '\*\*mean\*\*' screen 6
}

@test "threads, cuts and exports are measured" {
  run -0 measure threads,cuts,exports other.rdv --exports png,y4m,framemd5
  assert_row other decode 3
  assert_row other '.rdvdec --verify.' 3
  assert_row other 'in 10 groups' 5
  assert_row other png 5
  assert_row other y4m 5
  assert_row other framemd5 3
}

@test "the library and the player are measured" {
  is_sanitized && skip "Python cannot load a sanitized library"
  run -0 measure reading,writing,playing clip.mkv
  assert_row clip backwards 3
  assert_row clip 'at random, a reader each' 3
  assert_row clip rgb24 3
  assert_row clip '(cpu|cuda:0)' 1
}

@test "the examples of its page run" {
  is_sanitized && skip "Python cannot load a sanitized library"
  ln -s "$RDV_SOURCES/scripts" .
  mkdir clips
  mv clip.mkv clips
  mv other.rdv long.rdv
  run -0 examples docs/measure-speed.md
  assert_row clip screen 7
  assert_row long 'at random, one reader, .--seek-time 50ms.' 3
}

@test "a bad clip fails the run, and the others are still reported" {
  echo text >bad.mkv
  run -1 measure exports bad.mkv clip.mkv --exports nut
  assert_line --partial "measure-speed: bad.mkv: exports: "
  assert_row clip nut 5
  run -2 measure sleeping clip.mkv
  assert_line --partial "there is no 'sleeping'"
}
