#!/usr/bin/env bats
# Commands with many inputs: running them at once, outputs that collide, resuming, and what is reported.

load ../shell/workspace

# Makes "0.raw" to "7.raw", of which the first is the longest.
setup() {
  local i
  enter_workspace
  for i in {0..7}; do frames $((4 * i)) 30 >"$i.raw"; done
}

@test "files that run at once give the same bytes, and their reports stay in order" {
  : >3.raw
  frames 0 2 >5.raw
  printf x >>5.raw
  run -1 --separate-stderr rdvenc "${RAW[@]}" {0..7}.raw --json --at-once 1 -o alone/
  assert_line_count 8
  jq -c '[.input, .status]' <<<"$output" >expected
  run -1 --separate-stderr rdvenc "${RAW[@]}" {0..7}.raw --json --at-once 4 -j4 --verify -o together/
  jq -c '[.input, .status]' <<<"$output" | diff expected -
  diff -r alone together
  rdvdec together/{0,1,2,4}.rdv --at-once 3 --format raw -o back/
  cmp back/4.raw 4.raw
}

assert_first_input_keeps_output() { # RDVENC_OPTION...
  local line
  run -1 --separate-stderr rdvenc "${RAW[@]}" -f 0.raw sub/0.raw 0.bin 1.raw -o out/ --json "$@"
  assert_line_count 4
  for line in 1 2 3; do
    assert_line --index "$line" --partial "is the output of another input, 0.raw"
  done
  stored_frames out/0.rdv | cmp - 0.raw
}

@test "the first input keeps an output that several claim" {
  mkdir sub out
  cp 7.raw sub/0.raw
  cp 6.raw 0.bin
  ln -s 0.rdv out/1.rdv
  touch out/0.rdv
  assert_first_input_keeps_output --at-once 4
  assert_first_input_keeps_output --skip-existing
}

@test "a split export does not take the name of another export" {
  rdvenc "${RAW[@]}" 6.raw
  rdvenc --raw 32x48:bgr0@10 7.raw
  rdvenc --join 6.rdv 7.rdv -o a.rdv
  cp 6.rdv a-2.rdv
  for at_once in 1 2; do
    run -1 --separate-stderr rdvdec -f a.rdv a-2.rdv --at-once "$at_once"
    assert_stderr_contains "a-2.mkv is the output of another input"
    run -0 --separate-stderr picture_hashes a-2.mkv
    assert_line_count 6
  done

  rm a-2.mkv
  rdvdec -f a.rdv
  run -0 --separate-stderr rdvdec a.rdv --skip-existing --json
  assert_statuses skipped
  rm a-2.mkv
  run -0 --separate-stderr rdvdec -f a.rdv --skip-existing --json
  assert_statuses ok
}

@test "an interrupted batch resumes" {
  for signal in TERM KILL; do
    rm -rf out
    # The third input takes so long that the signal arrives during it.
    truncate -s 100G 2.raw
    rdvenc "${RAW[@]}" {0..7}.raw -o out/ --at-once 1 3>&- &
    encoder=$!
    await test -e out/1.rdv
    kill "-$signal" "$encoder"
    assert_job_exits $((128 + $(kill -l "$signal"))) "$encoder"
    assert [ ! -e out/2.rdv ]

    cp 7.raw 2.raw
    run -0 --separate-stderr rdvenc "${RAW[@]}" {0..7}.raw -o out/ --skip-existing --json
    assert_statuses skipped skipped ok ok ok ok ok ok
  done
}

@test "a batch of exports resumes" {
  rdvenc "${RAW[@]}" {5..7}.raw
  rdvdec 5.rdv 6.rdv
  touch -d 2001-01-01 6.mkv
  run -1 --separate-stderr rdvdec {5..7}.rdv --skip-existing --json
  assert_statuses skipped failed ok
  run -0 --separate-stderr rdvdec {5..7}.rdv -f --skip-existing --json
  assert_statuses skipped ok skipped
}

@test "the manual's examples run" {
  make_talk
  echo : >machines # This is GNU parallel's name for the local machine.
  mkdir clips
  cp talk.mkv clips/a.mkv
  cp talk.mkv "clips/b c.mkv"
  cp talk.mkv long.mkv
  examples docs/batches.md
  rdvdec --verify --against talk.mkv clips/a.rdv "clips/b c.rdv" archive/a.rdv long.rdv
  run -0 --separate-stderr rdvdec --info --json long.rdv
  assert_report '.key_frames == 4'
}

@test "verifying checks the files that it skips" {
  rdvenc "${RAW[@]}" 0.raw 1.raw -c rle
  cp 0.rdv good.rdv
  flip_middle_bit 0.rdv
  resume=(rdvenc "${RAW[@]}" 0.raw 1.raw -c rle --skip-existing --verify)

  run -3 --separate-stderr "${resume[@]}" --json
  assert_statuses damaged skipped
  assert_stderr_contains "0.rdv: frame "

  run -0 "${resume[@]}" -f
  assert_output --partial "it is made again"
  assert_output --partial "already made and verified"
  cmp 0.rdv good.rdv
}

@test "verifying checks the exports that it skips" {
  rdvenc "${RAW[@]}" 6.raw 7.raw
  resume=(rdvdec 6.rdv 7.rdv --format raw --pix-fmt rgb24 -o out/ --skip-existing --verify --json)
  "${resume[@]}"
  flip_bit out/6.raw -1
  run -3 --separate-stderr "${resume[@]}"
  assert_statuses mismatch skipped
  run -0 --separate-stderr "${resume[@]}" -f
  assert_statuses ok skipped
}

@test "an error says why an output is not skipped" {
  rdvenc "${RAW[@]}" 6.raw
  touch -d 2001-01-01 6.raw
  fails 1 "6.rdv: is not skipped, since" rdvenc "${RAW[@]}" 6.raw --skip-existing
}

@test "an export that cannot be opened is made again" {
  rdvenc "${RAW[@]}" 7.raw
  for name in e.mkv e.mov e.raw; do
    resume=(rdvdec 7.rdv --skip-existing --verify -o "$name")
    for zeros in 0 100; do
      head -c "$zeros" /dev/zero >"$name"
      fails 3 "$name: " "${resume[@]}"
      run -0 "${resume[@]}" -f
      assert_output --partial "it is made again"
      run -0 "${resume[@]}"
      assert_output --partial "already made and verified"
    done
  done
}

@test "damage in an input is not blamed on its export" {
  rdvenc "${RAW[@]}" clip.raw -c rle
  rdvdec clip.rdv -o good.nut
  cp good.nut before.nut
  flip_middle_bit clip.rdv
  touch -d 2001-01-01 clip.rdv
  fails 3 "rdvdec: clip.rdv: frame " rdvdec clip.rdv -o good.nut --skip-existing --verify
  fails 3 "rdvdec: clip.rdv: frame " rdvdec clip.rdv -o good.nut --skip-existing --verify -f
  cmp good.nut before.nut
}

@test "rdvdec takes folders and says what it passes over" {
  rdvenc "${RAW[@]}" 6.raw -o in/
  rdvenc "${RAW[@]}" 7.raw -o in/sub/
  cp 5.raw in/a.mkv

  run -0 rdvdec --verify in
  assert_line_count 4
  assert_line --index 0 --partial "-r also takes its subfolder"
  assert_line --index 1 --partial "in/a.mkv: passed over"
  assert_line --index 2 --partial "in/6.rdv: "
  assert_line --index 3 --partial "1 passed over"

  run -0 rdvdec -r in --format raw -o back/
  refute_output --partial subfolder
  cmp back/6.raw 6.raw
  cmp back/sub/7.raw 7.raw

  run -0 rdvenc "${RAW[@]}" in
  assert_contains "$output" "-r also takes its subfolder"

  mkdir -p top/sub
  fails 1 "top: is a folder with no .rdv file; -r " rdvdec --verify top
}

@test "a last line gives the totals" {
  rdvenc "${RAW[@]}" 5.raw
  resume=(rdvenc "${RAW[@]}" {5..7}.raw gone.raw --skip-existing)
  run -1 --separate-stderr "${resume[@]}"
  assert_regex "${stderr_lines[-1]?}" '^4 files in .* s: 2 ok \(8 frames, .*\), 1 failed, 1 skipped$'
  fails 1 gone.raw "${resume[@]}" -q
  fails 1 gone.raw "${resume[@]}" --json
}

@test "the progress line names its file" {
  truncate -s 100G endless.raw
  script -qfc "echo \$\$ >pid; exec rdvenc ${RAW[*]} endless.raw" drawn >/dev/null 3>&- &
  terminal=$!
  await grep encoding drawn
  kill "$(<pid)"
  wait "$terminal"
  assert_contains "$(<drawn)" $'\rendless.raw: encoding '
}
