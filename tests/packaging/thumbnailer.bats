#!/usr/bin/env bats
# The thumbnails that file managers make by following rdv.thumbnailer.

load ../shell/workspace

thumbnail() { # INPUT SIZE
  local command
  read -ra command < <(sed -n "s/^Exec=//; T; s/%i/$1/; s/%o/out/; s/%s/$2/; p" "$RDV_SOURCES/packaging/rdv.thumbnailer")
  "${command[@]}"
}

@test "a thumbnail shows the frame at a third of the way, also of an unfinished file" {
  make_clip
  thumbnail clip.rdv 128
  assert_same_output rgb out --and rdvdec clip.rdv --frames 10:11 --pix-fmt rgb24 --format raw -o -

  truncate -s $(($(file_size clip.rdv) / 2)) clip.rdv
  thumbnail clip.rdv 32
  assert_equal "$(probe stream=codec_name,width,height out)" png,32,24
}

@test "a thumbnail is upright" {
  ff -f lavfi -i testsrc=s=64x48:d=0.04 -c:v png a.mov
  copy_with_rotation 90 a.mov b.mov
  rdvenc b.mov
  thumbnail b.rdv 64
  assert_same_output rgb out --and rgb b.mov
}

@test "a file that is no recording gets no thumbnail" {
  fails 1 "clip.raw: not an .rdv file" thumbnail clip.raw 128
  assert_equal "$(files)" clip.raw
}

@test "the thumbnailer reports a failed write, and never writes over its input" {
  make_clip
  cp clip.rdv copy.rdv
  fails 1 "No space left on device" rdv-thumbnailer clip.rdv /dev/full 32
  fails 1 "input" rdv-thumbnailer clip.rdv ./clip.rdv 32
  cmp clip.rdv copy.rdv
  fails 2 usage rdv-thumbnailer clip.rdv out 32x
}
