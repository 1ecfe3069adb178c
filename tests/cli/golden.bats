#!/usr/bin/env bats
# The files in testdata/ were written by released versions, and the tools must go on reading them.

load ../shell/workspace

setup() {
  enter_workspace
  ln -s "$RDV_SOURCES/testdata/golden" golden
}

@test "all golden files verify" {
  run -0 --separate-stderr rdvdec --verify --json golden/*.rdv
  assert_line_count 45
  jq -se 'all(.status == "ok")' <<<"$output"
}

# This pins how a stored layout maps back to its pixel format, which the codecs' tests cannot see.
@test "golden files export to their sources" {
  while read -r _ name; do
    rdvdec "golden/${name%.raw}.rdv" -o "$name"
  done <golden/sources.md5
  run -0 --separate-stderr md5sum -c golden/sources.md5
  assert_line_count 36
}

@test "a file of version 2 keeps its tracks and side data" {
  file=$RDV_SOURCES/testdata/container-v2.rdv
  run -0 --separate-stderr rdvdec --info "$file"
  assert_output --partial "other video ffv1, 3 packets"
  assert_output --partial "left out    audio"
  assert_output --partial "side data   stereo3d"

  rdvdec --verify "$file" -o a.mkv
  ff -dump_attachment:t notes.txt -i a.mkv -f null -
  assert_prints words cat notes.txt
  rdvenc a.mkv
  grep -q caption a.rdv
}
