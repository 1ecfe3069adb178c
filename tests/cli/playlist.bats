#!/usr/bin/env bats
# Playlists, whose video lies in other files.

load ../shell/workspace

# Makes "list.m3u8" with a segment of ten frames for each second: "list0.ts", "list1.ts" and so on.
make_hls() { # SECONDS
  ff -f lavfi -i "testsrc2=s=64x48:r=10:d=$1" -c:v libx264 -g 10 -bf 0 -f hls -hls_time 1 -hls_list_size 0 list.m3u8
}

@test "a playlist is read alike every time" {
  # FFmpeg goes on calling the interrupt callback of a segment that it opened while probing.
  make_hls 12
  for round in {1..10}; do
    rdvenc -q list.m3u8 -o "$round.rdv"
    cmp 1.rdv "$round.rdv"
  done
  assert_same_output stored_hashes 1.rdv --and picture_hashes list.m3u8
}

@test "a missing or short segment is damage" {
  make_hls 4
  mv list2.ts kept
  fails 3 "list2.ts" rdvenc list.m3u8 -o missing.rdv
  run -0 --separate-stderr rdvdec --info --json missing.rdv
  assert_report '.frames == 30'
  head -c -100 kept >list2.ts
  fails 3 "list2.ts: it is cut short" rdvenc list.m3u8 -o short.rdv
}

@test "a playlist without an end mark is damaged, but is read from its start" {
  make_hls 6
  sed -i /ENDLIST/d list.m3u8
  fails 3 "no end mark" rdvenc list.m3u8
  run -0 --separate-stderr rdvdec --info --json list.rdv
  assert_report '.frames == 60'
}

@test "a truncated file in a concat list is damage" {
  for name in a.mkv a.gif; do
    printf '%s\n' 'ffconcat version 1.0' "file cut-$name" "file $name" >list.ffconcat
    ff -f lavfi -i testsrc=s=64x48:r=10:d=2 -pix_fmt gray "$name"
    cp "$name" "cut-$name"
    rdvenc -f list.ffconcat
    rm list.rdv
    truncate -s -300 "cut-$name"
    fails 3 "the input is damaged" rdvenc list.ffconcat
  done
}

@test "a playlist is never skipped, because its segments may have changed" {
  make_hls 2
  rdvenc list.m3u8
  run -0 --separate-stderr rdvenc list.m3u8 --skip-existing -f --json
  assert_report '.status == "ok"'
}
