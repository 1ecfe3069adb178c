#!/usr/bin/env bats
# The rdvbench command on the CPU, and the plot that scripts/plot draws from its results.

load ../shell/workspace

# Each test starts with "clip.nut": five pictures, each shown twice.
setup() {
  enter_workspace
  ff -f lavfi -i testsrc=s=96x64:r=5:d=1 -r 10 -fps_mode cfr -pix_fmt bgr0 -c:v rawvideo clip.nut
}

# Expects a jq condition to be true of the file "report".
assert_measured() { # CONDITION
  jq -ne "input | $1" report >/dev/null || fail "expected $1 in: $(<report)"
}

@test "every combination is reported as JSON" {
  rdvbench clip.nut -c RDVideo -e fast,max -j 1,2 --device cpu --seconds 0 --latency --json >report
  assert_equal "$(jq -s length report)" 1
  assert_measured '.status == "ok"'
  assert_measured '.frames == 10 and .changed_frames == 5'
  assert_measured '.raw_bytes == 96 * 64 * 4 * 10'
  assert_measured '.results | length == 4'
  assert_measured '.results[3] | .effort == "max" and .threads == 2'
  assert_measured '.limits | length == 2'
  assert_measured '.limits[1].threads == 2'

  local speed
  for speed in '.results[3].encode' '.results[3].decode'; do
    # The quotients may differ from 1 by four rounding errors.
    assert_measured "$speed | .gpx_per_s / (.fps * 96 * 64 / 1e9) - 1 | fabs < 5e-16"
    assert_measured "$speed.copy_share / ($speed.fps / .limits[1].fps) - 1 | fabs < 5e-16"
    assert_measured "$speed.changed_fps > 0"
    assert_measured "$speed.repeats == 1"
    assert_measured "$speed | has(\"host_bytes\")"
    assert_measured "$speed.latency | (.p50 | numbers) <= .p99"
  done
}

@test "archive is measured only when it is named, and only on the CPU" {
  rdvbench clip.nut --device cpu --seconds 0 --json >report
  assert_measured '[.results[].codec] == ["screen", "rdvideo", "dpcm-gr", "diff-index", "rle"]'
  run -0 --separate-stderr rdvbench clip.nut -c archive --seconds 0 --json
  assert_report '[.results[] | .codec, .device] == ["archive", "cpu"]'
  assert_equal "${stderr?}" ""
  fails 2 "the archive codec runs only on the CPU" rdvbench clip.nut -c screen,archive --device cuda
}

@test "it counts the bytes that rdvenc writes" {
  # From standard input, rdvenc adds no stamp of the source file.
  rdvenc - -q -c rdvideo -o - <clip.nut | wc -c >written
  rdvbench clip.nut -c rdvideo --device cpu --seconds 0 --json >report
  assert_measured ".results[0].bytes == $(<written)"
}

@test "it goes on after a bad clip, and adds peers and means" {
  run -1 rdvbench clip.nut absent.mkv clip.nut --frames 2:6 --seconds 0 --peers
  assert_output --partial "clip.nut: 96x64 bgr0, 4 frames, 2 changed"
  assert_output --partial "rdvbench: absent.mkv: "
  assert_output --regexp $'Geometric means of 2 clips.*\n  ffv1 +cpu'
}

@test "only the named peers run" {
  rdvbench clip.nut -c rdvideo --device cpu --seconds 0 --json --peer x264rgb-veryslow,X264rgb >report
  assert_measured '.results | length == 3'
  assert_measured '.results[1].codec == "x264rgb-veryslow"'
  assert_measured '.results[2].codec == "x264rgb"'
  assert_measured '(.results[1].bytes | numbers) < .results[2].bytes'
}

@test "control codes in names are escaped" {
  mv clip.nut $'a\eb.nut'
  run -0 --separate-stderr rdvbench $'a\eb.nut' -c rle --device cpu --seconds 0
  assert_output --regexp '^a\\x1bb\.nut: 96x64'
}

@test "wrong usage is refused" {
  run -2 rdvbench
  run -2 rdvbench a -c none
  run -2 rdvbench a -j 1,
  run -2 rdvbench a -e ,
  run -2 rdvbench a --frames 1,5
  run -2 rdvbench a --plain --device cuda
  run -2 rdvbench a --repeats 0
  run -2 rdvbench a --repeats 2x
  run -2 rdvbench a --peer none
  run -2 rdvbench a --peer ffv1 --peers
  run -2 rdvbench --transfers --device cpu
  run -2 rdvbench --transfers --peers
}

@test "it says that transfers need a GPU" {
  run -1 env CUDA_VISIBLE_DEVICES= rdvbench --transfers
  assert_output --regexp '^rdvbench: --transfers needs a GPU: '
}

@test "the plot labels each setup, and is the same file every time" {
  rdvbench clip.nut -c rdvideo --device cpu -j 1,2 --seconds 0 --peer ffv1 --json >report
  "$RDV_SOURCES/scripts/plot" report -o first.svg
  "$RDV_SOURCES/scripts/plot" report -o second.svg
  cmp first.svg second.svg
  grep -F '>rdvideo -j 1<' first.svg
  grep -F '>rdvideo -j 2<' first.svg
  grep -F '>ffv1 -j 2<' first.svg
  grep -F '>Decode speed, Gpx/s<' first.svg
}
