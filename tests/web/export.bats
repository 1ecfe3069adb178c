#!/usr/bin/env bats
# "rdvdec -o x.html" as a command. The .test.ts files open such pages in a browser.

load ../shell/workspace

# Prints the recording that a page holds.
recording_in() { # PAGE
  sed -n 's|^<script type="application/x-rdv">\(.*\)</script>$|\1|p' "$1" | base64 --decode
}

@test "a page holds the file as it is, and adds less than 500 kB to its Base64" {
  make_talk
  rdvenc talk.mkv
  rdvdec talk.rdv -o talk.html
  assert_same_output recording_in talk.html --and cat talk.rdv
  assert [ $(($(file_size talk.html) - $(file_size talk.rdv) * 4 / 3)) -lt 500000 ]
  assert_same_output piped talk.rdv rdvdec - --format html -o - --and cat talk.html

  rdvdec --version >version
  grep -x 'browser player: yes' version
}

@test "a page of a part holds what rdvenc would cut" {
  make_talk
  rdvenc talk.mkv
  rdvenc talk.rdv --from 1 --to 2 -o cut.rdv
  rdvdec talk.rdv --from 1 --to 2 -o part.html
  recording_in part.html >part.rdv
  assert_same_output rdvdec --framemd5 part.rdv --and rdvdec --framemd5 cut.rdv
  rdvdec --verify part.rdv --against cut.rdv

  rdvdec talk.rdv --no-audio -o silent.html
  recording_in silent.html >silent.rdv
  assert_same_output stored_hashes silent.rdv --and picture_hashes talk.mkv
  run -0 rdvdec --info silent.rdv
  refute_output --partial flac
}

@test "a page is not overwritten unless that is asked for" {
  make_clip
  echo mine >clip.html
  fails 1 "already exists" rdvdec clip.rdv -o clip.html
  assert_prints mine cat clip.html
  rdvdec clip.rdv -o clip.html --force
  assert_same_output recording_in clip.html --and cat clip.rdv
}

@test "a folder of recordings becomes a folder of pages, and only stale or empty ones are written again" {
  make_clip
  mkdir runs
  tee runs/a.rdv runs/b.rdv <clip.rdv >runs/c.rdv
  rdvdec runs --format html -o pages/
  touch -d tomorrow runs/b.rdv
  : >pages/c.html
  rdvdec runs --format html -o pages/ --skip-existing --force --json >reports
  assert_prints a.rdv jq -r 'select(.status == "skipped") | .input | ltrimstr("runs/")' reports
  assert_same_output cat pages/{b,c}.html --and cat pages/{a,a}.html
}

@test "flags that make no sense for a page are refused" {
  make_clip
  fails 2 "--pix-fmt and --fps do not apply" rdvdec clip.rdv -o a.html --fps 5
  fails 2 "--pix-fmt and --fps do not apply" rdvdec clip.rdv -o a.html --pix-fmt gray
  fails 2 "one unbroken part" rdvdec clip.rdv -o a.html --changed
  fails 2 "one unbroken part" rdvdec clip.rdv -o a.html --at 1,2
  fails 2 "--verify does not apply" rdvdec clip.rdv -o a.html --verify
  fails 2 "only whole recordings" rdvdec clip.rdv -o a.html --salvage --from 1
  fails 2 "-o a.html" rdvdec clip.rdv a.html
  assert_prints "clip.raw clip.rdv" files
}

@test "an unfinished file is exported, and a damaged one only with salvage" {
  make_clip
  head -c $(($(file_size clip.rdv) / 2)) clip.rdv >short.rdv
  fails 3 unfinished rdvdec short.rdv -o short.html
  assert_same_output recording_in short.html --and cat short.rdv

  flip_middle_bit clip.rdv
  fails 3 "--salvage" rdvdec clip.rdv -o clip.html
  assert [ ! -e clip.html ]
  run -3 rdvdec clip.rdv -o clip.html --salvage
  assert_output --partial "lost frames"
  assert_same_output recording_in clip.html --and cat clip.rdv
}

@test "a file that is too large for a page is refused before it is read, with the way that works" {
  make_clip
  truncate -s 401000000 clip.rdv
  fails 1 "too large for a web page" rdvdec clip.rdv -o clip.html
  fails 1 "share/rdv/web/rdv.html" rdvdec clip.rdv -o clip.html
  assert_prints "clip.raw clip.rdv" files
}

@test "a build without the player says so" {
  make_clip
  mkdir bin
  cp "$RDV_BUILD/bin/rdvdec" bin
  fails 1 "scripts/build includes it" bin/rdvdec clip.rdv -o clip.html
  bin/rdvdec --version >version
  grep -x 'browser player: no' version
}

@test "the examples of the manual run" {
  ff -f lavfi -i testsrc=s=64x48:r=1:d=100 -pix_fmt bgr0 -c:v ffv1 run.mkv
  rdvenc run.mkv
  mkdir runs
  cp run.rdv runs
  examples docs/browser.md
  cmp copy.rdv run.rdv
  cmp pages/run.html run.html
  recording_in failure.html >failure.rdv
  rdvdec --verify --json failure.rdv >summary
  assert_prints 30 jq .frames summary
}
