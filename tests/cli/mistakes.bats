#!/usr/bin/env bats
# What the tools say to wrong commands that a newcomer is likely to type.

load ../shell/workspace

@test "rdv data is not written under the name of another format" {
  fails 2 "rdvdec FILE.rdv -o x.mp4" rdvrec -o x.mp4
  fails 2 "rdvdec FILE.rdv -o b.MKV" rdvenc clip.raw "${RAW[@]}" -o b.MKV
  fails 2 "not .png" rdvenc clip.raw "${RAW[@]}" -o f%d.png
  fails 2 "with rdvdec (" rdvenc --join a.rdv b.rdv -o c.wmv
  for name in a.bin bare from.mp4/; do
    rdvenc clip.raw "${RAW[@]}" -o "$name"
  done
  assert_prints "a.bin bare clip.raw from.mp4/clip.rdv" files
}

@test "if a derived name is taken, the message suggests another name before overwriting" {
  make_talk
  assert_silent rdvenc -q talk.mkv
  fails 1 "talk.mkv: already exists; -o names another output" rdvdec talk.rdv
  fails 1 "talk.mkv: already exists; -f overwrites it" rdvdec talk.rdv -o talk.mkv
}

@test "an output that is given without -o stops all work" {
  make_clip
  fails 2 "-o out.mp4" rdvdec clip.rdv out.mp4
  fails 2 "-o kept.rdv" rdvdec clip.rdv --salvage kept.rdv
  fails 2 "-o cut.rdv" rdvenc "${RAW[@]}" clip.raw cut.rdv -f
  fails 2 "-o out/" rdvenc "${RAW[@]}" clip.raw out/ -f
  assert_prints "clip.raw clip.rdv" files
}

@test "any other missing input leaves the batch going" {
  make_clip
  run -1 rdvdec clip.rdv gone.rdv
  rm clip.mkv
  run -1 rdvdec clip.rdv gone.mp4 gone.mov
  rm clip.mkv
  run -1 rdvdec clip.rdv gone.mp4 -o ./
  rm clip.mkv
}

@test "the nearest flag is suggested for a misspelt one" {
  fails 2 "did you mean --verify?" rdvenc clip.raw --verfy
  fails 2 "did you mean --format?" rdvdec a.rdv --fromat=mkv
  fails 2 "did you mean --fullscreen?" rdvplay a.rdv --full
  run -2 --separate-stderr rdvenc clip.raw --nope
  refute_contains "${stderr?}" "did you mean"
}

@test "the right tool is named when the wrong one is used" {
  make_clip
  fails 2 ": rdvenc clip.rdv --from 2 -o 'Jo'\\''s cut.rdv' (" rdvdec clip.rdv --from 2 -o "Jo's cut.rdv"
  fails 2 "only --salvage alone" rdvdec clip.rdv -o cut.rdv --at 1
  fails 2 "only --salvage alone" rdvdec clip.rdv -o cut.rdv --salvage --from 1
  fails 2 "only --salvage alone" rdvdec clip.rdv -o cut.rdv --salvage --no-audio
  fails 1 "not an .rdv file; rdvenc makes one" rdvplay clip.raw
}
