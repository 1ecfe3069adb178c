#!/usr/bin/env bats
# Several threads code the groups of an archive file side by side, which must not show in any result.

load ../shell/workspace

# Makes "a.mkv" with sound and subtitles, and "a.rdv" with six groups on one thread.
setup() {
  enter_workspace
  (($(nproc) > 1)) || skip "there is only one core"
  printf '%s\n' 1 '00:00:00,500 --> 00:00:03,500' first >words.srt
  ff -f lavfi -i testsrc=s=96x64:r=10:d=6 -f lavfi -i sine=d=6 -i words.srt -c:v ffv1 -c:a flac -c:s srt a.mkv
  rdvenc -j1 --codec archive --keyint 1 a.mkv -o a.rdv
}

@test "the threads do not change an archive file, or what is made from it" {
  rdvenc -j2 --codec archive --keyint 1 --verify a.mkv -o b.rdv
  cmp a.rdv b.rdv
  for threads in 1 2; do
    rdvenc -j$threads --codec screen a.rdv -o screen$threads.rdv
    rdvdec -j$threads a.rdv --from 0.7 --to 4.2 --fps 4 -o part$threads.nut
  done
  cmp screen1.rdv screen2.rdv
  cmp part1.nut part2.nut
  rdvdec -j2 --verify a.rdv --against a.mkv
}

@test "the threads do not change what is kept of a source that is cut short" {
  head -c $(($(stat -c %s a.rdv) * 3 / 4)) a.rdv >short.rdv
  for threads in 1 2; do
    mkdir $threads
    run ! env -C $threads rdvenc -q -j$threads --codec archive --keyint 1 ../short.rdv -o kept.rdv
    echo "$status $output" >$threads/message
  done
  grep -q kept.rdv 1/message
  diff -r 1 2
}
