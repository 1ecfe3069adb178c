#!/usr/bin/env bats
# What --verify compares, and what it says that it did not compare.

load ../shell/workspace

# Makes "a.mkv" and "a.rdv" with two audio tracks, subtitles, a further video, an attachment, tags and chapters.
setup() {
  enter_workspace
  printf '%s\n' 1 '00:00:00,500 --> 00:00:01,500' first >words.srt
  printf '%s\n' ';FFMETADATA1' PROJECT=x '[CHAPTER]' TIMEBASE=1/10 START=0 END=8 title=one >marks.txt
  ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -i words.srt -i marks.txt \
    -map 0 -map 1 -map 1 -map 2 -map 0 -map_metadata 3 -c:v ffv1 -c:a flac -c:s srt \
    -metadata:s:a:1 title=desk -attach words.srt -metadata:s:t mimetype=text/plain a.mkv
  rdvenc a.mkv --verify
}

# Has FFmpeg make a changed source, and expects --against to name the difference from "a.rdv".
assert_source_differs() { # WORDS FFMPEG_OPTION...
  ff -y "${@:2}" b.mkv
  fails 3 "$1" rdvdec -q --verify a.rdv --against b.mkv
}

# Has FFmpeg make a changed export, and expects --skip-existing to name the difference from "a.rdv".
assert_export_differs() { # WORDS FFMPEG_OPTION...
  ff -y "${@:2}" b.mkv
  fails 3 "$1" rdvdec -q a.rdv --verify --skip-existing -o b.mkv
}

@test "the --against flag finds every kind of difference" {
  local copy=(-i a.mkv -map 0 -c copy)
  ff "${copy[@]}" same.mkv
  run -0 rdvdec --verify a.rdv --against same.mkv
  assert_output --regexp ', verified$'

  assert_source_differs "frame 1: is 100 ms earlier than in b.mkv" -itsscale:v 2 "${copy[@]}"
  assert_source_differs 'the tag "project" differs from b.mkv' "${copy[@]}" -metadata PROJECT=y
  assert_source_differs 'the tag "title" of track 2 (audio, flac) differs' "${copy[@]}" -metadata:s:a:1 title=
  assert_source_differs "the chapters differ" "${copy[@]}" -map_chapters -1
  assert_source_differs "the disposition of track 3 (subtitles, subrip) differs" "${copy[@]}" -disposition:s forced
  assert_source_differs "frame 0: the colours, pixel aspect, rotation or field order differ" "${copy[@]}" -aspect:v:0 2
  assert_source_differs "track 2 (audio, flac) differs" "${copy[@]}" -c:a:1 flac -filter:a:1 volume=0.5
  assert_source_differs "track 1 (audio, flac) is 5 ms earlier than in b.mkv" "${copy[@]}" -bsf:a:0 setts=ts=TS+5
  assert_source_differs "track 4 (video, ffv1) differs" "${copy[@]}" -c:v:1 ffv1 -filter:v:1 hflip
  assert_source_differs "lacks track 5 (audio, flac) of b.mkv" "${copy[@]}" -map 0:a:0
  assert_source_differs "has track 5 (attachment, words.srt), which is not in b.mkv" "${copy[@]}" -map -0:t
}

@test "audio may be missing only if the user left it out" {
  rdvenc a.mkv --no-audio -o b.rdv
  rdvenc b.rdv -c rle -o c.rdv
  run -0 rdvdec --verify c.rdv --against a.mkv
  assert_line --regexp ', verified$'
  assert_output --partial "made without the source's audio"
  rdvdec --verify - --against a.mkv < <(cat b.rdv)

  ff -i a.mkv -map 0 -c copy -an mute.mkv
  rdvenc mute.mkv
  fails 3 "mute.rdv: lacks the audio of a.mkv" rdvdec --verify mute.rdv --against a.mkv
  fails 3 "lacks the audio of a.mkv" rdvdec --verify - --against a.mkv < <(cat mute.rdv)
  run -0 rdvdec --verify mute.rdv --against a.mkv --no-audio
  assert_line --regexp 'not verified: audio$'
}

@test "the examples of the manual run" {
  cp a.mkv talk.mkv
  examples docs/verifying.md
  run -0 --separate-stderr picture_hashes back.mov
  assert_line_count 30
}

@test "the --against flag takes a folder" {
  mkdir -p in/sub
  cp a.mkv in/
  ff -i a.mkv -an -sn -c:v png in/sub/a.mov
  rdvenc -r in -o out/
  rdvdec --verify --json -r out --against in >reports
  assert_prints 2 grep -c '"verified":true' reports

  cp a.mkv in/new.mkv
  rdvdec --verify out/a.rdv --against in/
  run -3 --separate-stderr rdvdec --verify -r out --against in
  assert_stderr_contains "in/new.mkv: has no .rdv file"

  rm in/new.mkv in/sub/a.mov
  run -1 --separate-stderr rdvdec --verify -r out --against in
  assert_stderr_contains "out/sub/a.rdv: has no source of the same name in in"
}

@test "an export says what was not verified" {
  run -0 rdvdec a.rdv --verify -o b.mkv
  assert_output --regexp ', verified$'

  run -0 rdvdec a.rdv --verify -o b.avi
  assert_output --partial \
    "verified: pictures, times, track 1 (audio, flac), track 2 (audio, flac); not verified: track 3"
  assert_output --partial "does not keep the tags PROJECT"

  report=$(rdvdec a.rdv --verify --json -o b.raw)
  assert_contains "$report" '"verified":true,"not_verified":['
  unverified=$(jq -c .not_verified <<<"$report")
  assert_contains "$unverified" '"times"'
  assert_contains "$unverified" '"chapters"'

  rdvdec a.rdv --verify -o b.mov
  assert_prints x probe format_tags=PROJECT b.mov

  run -0 rdvdec a.rdv --verify --at 1 -o b.png
  assert_line --regexp ', verified$'
}

@test "an earlier export is checked for its sound and times" {
  local copy=(-i good.mkv -map 0 -c copy)
  rdvdec a.rdv -o good.mkv
  assert_export_differs "b.mkv: track 1 (audio, flac) differs" "${copy[@]}" -c:a:0 flac -filter:a:0 volume=0.5
  assert_export_differs "track 2 (audio, flac) is 20 ms later than in a.rdv" "${copy[@]}" -bsf:a:1 setts=ts=TS+20
  assert_export_differs "lacks track 3 (subtitles, subrip) of a.rdv" "${copy[@]}" -map -0:s
  assert_export_differs "frame 1: is 100 ms later than in a.rdv" -itsscale:v 2 "${copy[@]}"
}

@test "an earlier copy is compared with its source" {
  run -0 rdvenc a.mkv --skip-existing --verify
  assert_output --partial "already made and verified"

  # The source changes, but keeps its size and its date.
  cp -p a.mkv was.mkv
  LC_ALL=C sed -i s/desk/disk/ a.mkv
  touch -r was.mkv a.mkv
  fails 3 '"title" of track 2 (audio, flac) differs from a.mkv' rdvenc a.mkv --skip-existing --verify
}

@test "the mark of a damaged source survives recoding and is reported" {
  size=$(file_size a.mkv)
  head -c $((size / 2)) a.mkv >half.mkv
  run -3 rdvenc half.mkv
  rdvenc half.rdv -e max -o b.rdv
  info=$(rdvdec --info b.rdv)
  assert_contains "$info" "was damaged"
  fails 0 "warning: it was made from a damaged source" rdvdec -q --verify b.rdv
}
