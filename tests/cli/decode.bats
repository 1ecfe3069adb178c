#!/usr/bin/env bats
# The everyday use of rdvdec: exporting, choosing frames, describing, verifying and salvaging.

load ../shell/workspace

setup() {
  enter_workspace
  make_clip
}

@test "each kind of export is written and read back" {
  for name in a.mkv a.NUT a.mov a.avi a.apng a.raw a%d.png; do
    run -0 rdvdec clip.rdv --frames 8:12 --verify -o "$name"
    assert_output --partial verified
  done
  frames 8 12 | cmp - a.raw
  assert [ -f a8.png ]
  assert [ -f a11.png ]
  rdvdec clip.rdv -o - --json | ff -i - -f rawvideo - | cmp - clip.raw
  fails 1 a.y4m rdvdec clip.rdv -o a.y4m
  fails 2 "one frame" rdvdec clip.rdv -o one.png
  fails 2 mkv rdvdec clip.rdv -o a.doc
  fails 2 --format rdvdec clip.rdv -o bare
}

@test "frames are hashed as FFmpeg hashes them" {
  make_talk
  rdvenc talk.mkv
  assert_same_output stored_hashes talk.rdv --and picture_hashes talk.mkv
}

# Expects the options to choose these frames of "clip.rdv", both from the file and from a pipe.
assert_chooses() { # "FIRST:END..." RDVDEC_OPTION...
  local ranges
  read -ra ranges <<<"$1"
  frame_ranges "${ranges[@]}" >expected
  stored_frames clip.rdv "${@:2}" | cmp - expected
  piped clip.rdv stored_frames - "${@:2}" | cmp - expected
}

@test "seeking and reading a pipe choose the same frames" {
  assert_chooses "3:4 19:20 25:27" --frames 25:27,3,19
  assert_chooses 20:22 --from 2 --to 2.15
  assert_chooses 19:30 --from 1.999
  assert_chooses "0:1 10:11 29:30" --at 2.95,0,1.05

  for first in {0..29..3}; do
    stored_frames clip.rdv --frames "$first:$((first + 3))" >>parts.raw
  done
  cmp parts.raw clip.raw
  fails 1 "no frame" rdvdec clip.rdv --frames 30:
  fails 0 "after the last" rdvdec clip.rdv -q --frames 3,99 --verify
}

@test "a part starts at zero with its audio" {
  make_talk
  rdvenc talk.mkv --keyint 1
  rdvdec talk.rdv --from 1 --to 2 -o part.mkv
  ff -i talk.mkv -f s16le talk.pcm
  dd if=talk.pcm of=second.pcm bs=$((44100 * 2)) skip=1 count=1
  ff -i part.mkv -f s16le - | cmp - second.pcm
  assert_prints 0.000000 probe format=start_time part.mkv
}

@test "changed frames and timestamps are listed" {
  frame_ranges 0:1 0:2 1:2 1:3 >idle.raw
  rdvenc idle.raw "${RAW[@]}" -c rdvideo --keyint 0.4
  assert_same_output stored_frames idle.rdv --changed --and frames 0 3
  stored_frames idle.rdv | cmp - idle.raw

  run -0 --separate-stderr rdvdec idle.rdv --timestamps
  assert_line_count 6
  assert_line --index 4 --partial '{"frame":4,"time":0.4,"duration":0.1,"wall_clock":null,"key":true,"bytes":'
  assert_line --index 3 --partial '"key":false,"bytes":0,'
  jq -se '.[4].digest == .[2].digest' <<<"$output"
  jq -se '.[4].digest != .[5].digest' <<<"$output"
}

@test "a file is described" {
  run -0 --separate-stderr rdvdec --info clip.rdv
  assert_output --partial " finished"
  assert_output --partial "64x48 bgr0"
  assert_output --partial "3.000 s"
  run -0 --separate-stderr piped clip.rdv rdvdec --info --json -
  assert_output --partial '"finished":true,"recording":false,"key_frames":3,'
}

@test "a file is compared with its source" {
  rdvdec clip.rdv --verify --against clip.raw "${RAW[@]}"
  cp clip.raw other.raw
  flip_bit other.raw $((17 * FRAME_BYTES + 3)) # The fourth byte of a pixel shows nothing, but it counts too.
  frames 0 29 >short.raw
  frame_ranges 0:30 0:1 >long.raw
  fails 3 "clip.rdv: frame 17: the pixels differ" rdvdec clip.rdv --verify --against other.raw "${RAW[@]}"
  fails 3 "frame 29: has more" rdvdec clip.rdv --verify --against short.raw "${RAW[@]}"
  fails 3 "frame 30: has fewer" rdvdec clip.rdv --verify --against long.raw "${RAW[@]}"
  fails 2 --verify rdvdec clip.rdv --against clip.raw
}

@test "no changed byte passes as success" {
  size=$(file_size clip.rdv)
  for i in {1..8}; do
    cp clip.rdv "bad$i.rdv"
    flip_bit "bad$i.rdv" $((size * i / 8 - 1)) 2
  done
  run -3 --separate-stderr rdvdec --verify --json bad?.rdv
  assert_line_count 8
  jq -se 'all(has("error"))' <<<"$output"

  # The damage is in the middle second, so the first and the last survive.
  run -3 rdvdec bad4.rdv --salvage -o mended.rdv
  stored_frames mended.rdv >mended.raw
  assert_same_output head -c $((10 * FRAME_BYTES)) mended.raw --and frames 0 10
  assert_same_output tail -c $((10 * FRAME_BYTES)) mended.raw --and frames 20 30
}

@test "what an unfinished file has is exported" {
  head -c $(($(file_size clip.rdv) / 2)) clip.rdv >cut.rdv
  fails 3 missing rdvdec --verify cut.rdv
  run -3 --separate-stderr rdvdec cut.rdv -o cut.raw --json
  assert_report '.status == "unfinished"' '.frames | numbers >= 10'
  count=$(jq .frames <<<"$output")
  frames 0 "$count" | cmp - cut.raw
  run --separate-stderr rdvdec --info cut.rdv
  assert_output --partial unfinished
}

@test "other files and too much memory are refused" {
  mkdir folder
  touch empty.rdv
  for name in clip.raw folder missing.rdv; do
    fails 1 "$name: " rdvdec -o x.mkv "$name"
  done
  fails 1 "clip.raw: not an .rdv file" rdvdec --format raw clip.raw
  fails 1 "empty.rdv: " rdvdec empty.rdv
  fails 1 memory rdvdec clip.rdv --max-memory 1K
  assert_prints "clip.raw clip.rdv empty.rdv" files
}

@test "an export is split where the size changes" {
  rdvenc clip.raw --raw 32x48:bgr0@10 -o thin.rdv
  rdvenc --join clip.rdv thin.rdv -o both.rdv
  rdvenc both.rdv -o again.rdv --verify
  fails 0 "x.raw, then x-2.raw" rdvdec -q again.rdv --verify -o x.raw
  cmp x.raw clip.raw
  cmp x-2.raw clip.raw
  fails 1 "frame 30" redirected /dev/null rdvdec again.rdv -o -
}

@test "the audio can be left out" {
  make_talk
  rdvenc talk.mkv
  rdvdec talk.rdv --no-audio --verify -o mute.mkv
  assert_prints video probe stream=codec_type mute.mkv
}

@test "a loss that costs no frame is reported as possibly audio, at one place" {
  # The file is nearly all sound.
  ff -f lavfi -i color=s=16x16:r=1:d=1 -f lavfi -i anoisesrc=d=1 -c:v ffv1 -c:a pcm_s16le hiss.mkv
  rdvenc hiss.mkv
  flip_middle_bit hiss.rdv
  run -3 --separate-stderr rdvdec hiss.rdv --salvage -o kept.rdv
  grep -xE '[^0-9]*may be audio: [^0-9]*at byte [0-9]+.' <<<"${stderr?}"
}

@test "stills need no audio, and their folder is made" {
  make_talk
  rdvenc talk.mkv
  assert_silent rdvdec -q talk.rdv --pix-fmt rgb24 --at 1 -o a.png
  assert_silent rdvdec -q talk.rdv --pix-fmt rgb24 --frames 3 -o b.png
  assert_silent rdvdec -q talk.rdv --pix-fmt rgb24 --at 1,2 -o new/deep/%02d.png
  for name in a.png b.png new/deep/10.png new/deep/20.png; do
    assert [ -f "$name" ]
  done
  fails 0 "left out of a list" rdvdec -q talk.rdv --at 1,2 -o c.mkv
  fails 2 "-o s-%05d.png writes a file for each" rdvdec clip.rdv --at 1,2 -o s.png
}

@test "asking for a part after the end gives the length" {
  message="asked for; it ends at 3.000 s, with frame 29"
  fails 1 "$message" rdvdec clip.rdv --at 1:30 -o a.png
  fails 1 "$message" piped clip.rdv rdvdec - --frames 40 -o a.png
  fails 1 "$message" rdvenc clip.raw "${RAW[@]}" --from 4 -o a.rdv
}
