#!/usr/bin/env bats
# Which files of a folder rdvenc takes, and what it says about the others.

load ../shell/workspace

# Fills the folder "in" with five videos and eleven other things.
setup() {
  enter_workspace
  mkdir in
  ln -s .. in/link
  echo hello >in/.hidden
  seq 500 >in/notes.txt
  printf '1\n00:00:00,200 --> 00:00:01,800\nhello\n' >in/words.srt
  ff -f lavfi -i testsrc=s=64x48:r=25:d=0.2 in/a.vob in/b.swf -f matroska in/no-extension -f apng in/c.png \
    -frames:v 1 in/still.png -frames:v 1 in/still.gif -frames:v 1 in/still.jpg -f hls in/list.m3u8
  ff -f lavfi -i sine=d=0.2 -i in/still.png -map 0 -map 1 -c:v png -disposition:v attached_pic in/cover.mp4 \
    -map 0 in/song.webm
  rdvenc -q in/a.vob -o old.rdv
  mv old.rdv in/renamed.bin
}

@test "videos are recognised by their content" {
  run -0 rdvenc in -o out/
  assert_equal "$(cd out && files)" "a.rdv b.rdv c.rdv list0.rdv no-extension.rdv"
  assert_output --partial "in/.hidden: passed over (hidden)"
  assert_output --partial "in/link: passed over (a link to a folder)"
  assert_output --partial "in/notes.txt: passed over (text)"
  assert_output --partial "in/words.srt: passed over (text)"
  assert_output --partial "in/cover.mp4: passed over (sound)"
  assert_output --partial "in/song.webm: passed over (sound)"
  assert_output --partial "in/still.gif: passed over (a still image)"
  assert_output --partial "in/list.m3u8: passed over (a playlist)"
  assert_output --partial "in/renamed.bin: passed over (an .rdv file)"
  assert_regex "${lines[-1]}" '^16 files in .*: 5 ok .*, 11 passed over$'
}

@test "JSON has a line for each input, and the first lists the other files" {
  run -0 --separate-stderr rdvenc in -o out/ --json
  assert_line_count 5
  assert_line --index 0 --partial '"passed_over":[{"path":"in/.hidden","reason":"hidden"},{"path":"in/cover.mp4"'
  jq -se '.[1:] | any(has("passed_over")) | not' <<<"$output"
}

@test "what is named like a video but cannot be stored is an error" {
  printf hello >in/text.mp4
  fails 1 "in/text.mp4: " rdvenc -q in -o out/
  rm in/text.mp4
  cp in/a.vob in/a.mpg
  fails 1 "is the output of another input" rdvenc -qf in -o out/
}
