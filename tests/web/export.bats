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

# Makes keys.rdv, which has a click and a key in every second of its ten.
make_keys() {
  local second events=()
  for second in {0..9}; do
    events+=("${second}100 button_down 1 5 5" "${second}150 button_up 1 5 5")
    events+=("${second}200 key_down 30 a hunter2" "${second}250 key_up 30 a")
  done
  ff -f lavfi -i testsrc=s=64x48:r=10:d=10 -pix_fmt bgr0 -c:v ffv1 keys.mkv
  rdvenc keys.mkv --keyint 1 -o - | add_events "${events[@]}" >keys.rdv
  grep -qa hunter2 keys.rdv
}

assert_pointer_but_no_keys() { # PAGE
  recording_in "$1" >inside.rdv
  grep -qa rdv_pointer inside.rdv
  run -1 grep -ca -e hunter2 -e rdv_keys inside.rdv
}

assert_private_with_keys() { # PAGE
  recording_in "$1" >inside.rdv
  grep -qa hunter2 inside.rdv
  assert_prints 600 stat -c %a "$1"
}

# Exports keys.rdv with these flags in each way that leads to a page, and checks every page.
check_all_exports() { # CHECK FLAG...
  local page flags=("${@:2}")
  umask 022
  make_keys
  head -c $(($(file_size keys.rdv) / 2)) keys.rdv >short.rdv
  cp keys.rdv damaged.rdv
  flip_middle_bit damaged.rdv
  rdvdec keys.rdv -o file.html "${flags[@]}"
  piped keys.rdv rdvdec - -o pipe.html "${flags[@]}"
  rdvdec keys.rdv --from 2.5 --to 4 -o cut.html "${flags[@]}"
  piped keys.rdv rdvdec - --from 2.5 -o piped-cut.html "${flags[@]}"
  fails 3 "short.rdv" rdvdec short.rdv -o short.html "${flags[@]}"
  fails 3 "standard input" piped short.rdv rdvdec - -o piped-short.html "${flags[@]}"
  fails 3 "--salvage" rdvdec damaged.rdv -o refused.html "${flags[@]}"
  assert [ ! -e refused.html ]
  run -3 rdvdec damaged.rdv --salvage -o damaged.html "${flags[@]}"
  assert_output --partial "lost frames"
  run -3 piped damaged.rdv rdvdec - --salvage -o piped-damaged.html "${flags[@]}"
  for page in file pipe cut piped-cut short piped-short damaged piped-damaged; do "$1" "$page.html"; done
}

@test "a page holds the pointer but no keys by default" {
  check_all_exports assert_pointer_but_no_keys
  assert_prints 644 stat -c %a file.html
  recording_in file.html >inside.rdv
  assert_same_output rdvdec --framemd5 inside.rdv --and rdvdec --framemd5 keys.rdv
}

@test "a page holds the keys if that is asked for, and is then private" {
  check_all_exports assert_private_with_keys --with-keys
}

@test "the keys of a recording that follows in the same file stay out of its pages" {
  local page
  make_keys
  rdvenc keys.mkv -o plain.rdv
  cat plain.rdv keys.rdv >both.rdv
  head -c -20 plain.rdv | cat - keys.rdv >after-short.rdv
  tail -c +100 keys.rdv | cat plain.rdv - >headless.rdv
  for page in both after-short headless; do
    run rdvdec "$page.rdv" -o "$page.html"
    run -3 rdvdec "$page.rdv" --salvage -o "salvaged-$page.html"
  done
  for page in *.html; do
    recording_in "$page" >inside.rdv
    assert [ -s inside.rdv ]
    run grep -ca hunter2 inside.rdv
    assert_equal "$page: $output" "$page: 0"
  done
}
