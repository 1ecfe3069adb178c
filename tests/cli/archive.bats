#!/usr/bin/env bats
# The archive codec in the commands: batches, cuts, joins, salvage, exports, playing, and the choice of device.

load ../shell/workspace

CPU_ONLY="the archive codec runs only on the CPU"

# Each test starts with "clip.rdv", which has a key frame each second.
setup() {
  enter_workspace
  rdvenc -q clip.raw "${RAW[@]}" -c archive --keyint 1
}

# Makes "mixed.rdv", which has ten frames each of screen, archive and screen.
make_mixed() {
  rdvenc clip.rdv --to 1 -c screen -o first.rdv
  rdvenc clip.rdv --from 1 --to 2 -o second.rdv
  rdvenc clip.rdv --from 2 -c screen -o third.rdv
  rdvenc --join first.rdv second.rdv third.rdv -o mixed.rdv
}

@test "a batch gives the files that single commands give, and goes on after a bad input" {
  local i
  for i in 0 1 2 3; do frames "$i" 30 >"$i.raw"; done
  : >1.raw
  run -1 --separate-stderr rdvenc "${RAW[@]}" {0..3}.raw absent.raw -c archive --verify --json -o together/
  assert_statuses ok failed ok ok failed
  for i in 0 2 3; do
    rdvenc "${RAW[@]}" "$i.raw" -c archive
    cmp "$i.rdv" "together/$i.rdv"
  done
}

@test "a cut copies the groups, and encodes its first frames with archive" {
  rdvenc clip.rdv --frames 5:25 -o cut.rdv --verify
  assert_prints '0 5 15' key_frames cut.rdv
  assert_prints archive codecs cut.rdv
  assert_same_output stored_frames cut.rdv --and frames 5 25

  run -0 rdvenc clip.rdv --from 1 -c archive -o copy.rdv --json
  assert_report '.device == null' '.codec == "archive"'
}

@test "a join may mix archive with screen, and a cut of it keeps each part's codec" {
  make_mixed
  assert_prints 'screen archive screen' codecs mixed.rdv
  rdvdec --verify mixed.rdv --against clip.rdv
  rdvenc mixed.rdv --frames 15:25 -o cut.rdv --verify
  assert_prints 'archive screen' codecs cut.rdv
  assert_same_output stored_frames cut.rdv --and frames 15 25

  rdvenc --join second.rdv second.rdv --no-gaps -o twice.rdv
  assert_same_output stored_frames twice.rdv --and frame_ranges 10:20 10:20
}

@test "encoding a whole file again gives screen, with or without naming it" {
  rdvenc clip.raw "${RAW[@]}" -o direct.rdv
  rdvenc clip.rdv -c screen -o named.rdv --verify
  rdvenc clip.rdv -o unnamed.rdv
  local file
  for file in named.rdv unnamed.rdv; do
    assert_prints screen codecs "$file"
    assert_same_output rdvdec --timestamps "$file" --and rdvdec --timestamps direct.rdv
  done
}

@test "salvage keeps the groups that the damage has not reached" {
  local size
  size=$(file_size clip.rdv)
  splice_bytes clip.rdv $((size / 2)) 16 ''
  fails 3 frame rdvdec --verify clip.rdv
  run -3 rdvdec --salvage clip.rdv -o saved.rdv
  rdvdec --verify saved.rdv
  assert_same_output stored_frames saved.rdv --to 1 --and frames 0 10
  assert_same_output stored_frames saved.rdv --from 2 --and frames 20 30
  assert_prints archive codecs saved.rdv
}

@test "exports are exact, and the description names the codec" {
  rdvdec clip.rdv -o clip.mkv --verify
  assert_same_output picture_hashes clip.mkv --and stored_hashes clip.rdv
  assert_same_output stored_frames clip.rdv --frames 3,17,28:30 --and frame_ranges 3:4 17:18 28:30
  run -0 rdvdec --info clip.rdv
  assert_output --partial "archive, 64x48 bgr0"
}

@test "the player shows any frame, also where the codec changes" {
  make_mixed
  local file frame
  for file in clip.rdv mixed.rdv; do
    for frame in 0 17 29; do
      rdvplay "$file" --frame "$frame" --headless -f --screenshot shot.png
      assert_same_output rgb shot.png bgra --and stored_frames clip.rdv --frames "$frame" --pix-fmt bgra
    done
    run -0 --separate-stderr rdvplay "$file" --headless --speed 8 --json
    assert_report '.frames == 30'
  done
}

@test "asking for a GPU says that the codec runs on the CPU, and writes nothing" {
  make_mixed
  fails 2 "$CPU_ONLY; leave --device out" rdvenc clip.raw "${RAW[@]}" -c archive --device cuda -o new.rdv
  fails 2 "$CPU_ONLY" rdvrec -c archive --device cuda -o new.rdv
  fails 2 "$CPU_ONLY" rdvrec -c archive --device cuda:1 -o new.rdv --gl -- true
  fails 1 "clip.rdv: $CPU_ONLY" rdvenc clip.rdv -c screen --device cuda -o new.rdv
  fails 1 "$CPU_ONLY" rdvenc clip.rdv --from 0.5 --device cuda -o new.rdv
  fails 1 "clip.rdv: $CPU_ONLY" rdvdec clip.rdv --verify --device cuda
  fails 1 "mixed.rdv: $CPU_ONLY" rdvdec mixed.rdv --device cuda -o new.mkv
  fails 1 "$CPU_ONLY" piped clip.rdv rdvdec - --verify --device cuda
  fails 1 "clip.rdv: $CPU_ONLY" rdvplay clip.rdv --headless --device cuda
  refute_contains "$(files)" new.
  rdvdec --info clip.rdv --device cuda
}
