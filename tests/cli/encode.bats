#!/usr/bin/env bats
# The everyday use of rdvenc: its reports, codecs, kinds of input, parts, and inputs that are damaged or are no video.

load ../shell/workspace

@test "the report in JSON describes the job" {
  run -0 --separate-stderr rdvenc clip.raw "${RAW[@]}" -c RDVideo --device CPU --verify --json
  assert_report '.input == "clip.raw"' '.output == "clip.rdv"' '.status == "ok"' 'has("error") | not'
  assert_report '.codec == "rdvideo"' '.device == "cpu"' '.pix_fmt == "bgr0"' '.seconds | numbers > 0'
  # These are compared as text, because jq does not tell 3.0 from 3.
  size=$(file_size clip.rdv)
  for field in '"width":64' '"height":48' '"frames":30' '"duration":3\.0' '"raw_bytes":368640' "\"bytes\":$size"; do
    assert_output --regexp "${field}[,}]"
  done
}

@test "it prints one line or nothing" {
  fails 0 "clip.raw -> clip.rdv: 30 frames" rdvenc clip.raw "${RAW[@]}"
  assert_silent rdvenc clip.raw "${RAW[@]}" -fq
}

@test "the help is short, and the version names the format and the devices" {
  for tool in rdvenc rdvdec; do
    "$tool" --help >help.txt
    assert [ "$(wc -l <help.txt)" -le 64 ]
    LC_ALL=C run -1 grep -E '.{101}' help.txt
    assert_contains "$(tail -n 1 help.txt)" "$tool"

    run -0 --separate-stderr "$tool" --version
    assert_output --partial "format version 2"
    assert_output --partial cpu
  done
}

@test "each codec is chosen by name and gives the frames back" {
  for codec in screen rdvideo dpcm-gr diff-index rle archive; do
    rdvenc clip.raw "${RAW[@]}" -c "${codec^^}" -f --verify
    run -0 --separate-stderr rdvdec --info --json clip.rdv
    assert_report ".codec == \"$codec\""
    rdvdec clip.rdv --frames 7:20 -fo part.raw
    frames 7 20 | cmp - part.raw
  done
}

@test "the default codec is screen" {
  rdvenc clip.raw "${RAW[@]}"
  run -0 --separate-stderr rdvdec --info --json clip.rdv
  assert_report '.codec == "screen"'
}

@test "wrong usage is refused" {
  fails 2 "no input" rdvenc
  fails 2 --nope rdvenc clip.raw --nope
  fails 2 rdvideo rdvenc clip.raw -c zip
  fails 2 --effort rdvenc clip.raw -e slow
  fails 2 --raw rdvenc clip.raw --raw 64x48
  fails 2 --to rdvenc clip.raw --to 1 --from 2
  fails 2 "one range" rdvenc clip.raw --frames 1,5
  fails 2 folder rdvenc a b -o c.rdv
  fails 2 -o rdvenc - "${RAW[@]}" <clip.raw
  fails 2 "read back" rdvenc clip.raw "${RAW[@]}" -o - --verify
  assert_prints clip.raw files
}

@test "every codec writes the same bytes with any number of threads and without SIMD" {
  rdvenc --version >version
  read -ra codecs < <(sed -n 's/^codecs: //p' version)
  assert [ "${#codecs[@]}" -ge 5 ]
  for codec in "${codecs[@]}"; do
    rdvenc clip.raw "${RAW[@]}" -fc "$codec" -j1 -o a.rdv
    rdvenc clip.raw "${RAW[@]}" -fc "$codec" -j3 --plain -o b.rdv
    cmp a.rdv b.rdv
    rdvenc clip.raw "${RAW[@]}" -fc "$codec" -e max -o - | stored_frames - --plain | cmp - clip.raw
  done
}

@test "without a GPU, the CPU is chosen and asking for CUDA fails" {
  export CUDA_VISIBLE_DEVICES=
  fails 1 CUDA rdvenc clip.raw "${RAW[@]}" --device cuda
  assert_prints clip.raw files
  run -0 --separate-stderr rdvenc clip.raw "${RAW[@]}" --json
  assert_report '.device == "cpu"'
  fails 1 CUDA rdvdec clip.rdv --verify --device cuda
}

assert_parts_can_be_taken() { # INPUT [RDVENC_OPTION...]
  rdvenc -f --verify -o part.rdv "$@" --frames 12:15
  assert_same_output stored_frames part.rdv --and frames 12 15
  rdvenc -f --verify -o part.rdv "$@" --from 1.25 --to 2
  assert_same_output stored_frames part.rdv --and frames 12 20
  rdvenc -f --verify -o part.rdv "$@" --from 2950ms
  assert_same_output stored_frames part.rdv --and frames 29 30
  fails 1 "no frame" rdvenc -o none.rdv --from 3 "$@"
}

@test "a part can be taken of any input" {
  make_clip
  assert_parts_can_be_taken clip.raw "${RAW[@]}"
  assert_parts_can_be_taken clip.rdv
}

# Prints "clip.rdv" with a pause in the middle of its signature.
hesitant_clip() {
  head -c 3 clip.rdv
  sleep 0.3
  tail -c +4 clip.rdv
}

@test "an .rdv file is told from other formats on standard input" {
  make_clip
  rdvenc - -o from-file.rdv <clip.rdv
  piped clip.rdv rdvenc - -o from-pipe.rdv
  hesitant_clip | rdvenc - -o from-slow-pipe.rdv
  rdvdec clip.rdv -o - | rdvenc - -o from-export.rdv
  for name in from-{file,pipe,slow-pipe,export}.rdv; do
    stored_frames "$name" | cmp - clip.raw
  done

  head -c 3 clip.rdv >start
  fails 1 "standard input: " piped start rdvenc - -o none.rdv
  fails 1 "standard input: the input is empty" piped /dev/null rdvenc - -o none.rdv
}

@test "audio is kept unless it is turned off" {
  make_talk
  rdvenc talk.mkv --verify
  cp talk.rdv nameless
  rdvenc nameless -o again.rdv --verify
  rdvdec again.rdv
  assert_same_output picture_hashes again.mkv --and picture_hashes talk.mkv
  assert_same_output audio_hashes again.mkv --and audio_hashes talk.mkv
  for input in talk.mkv talk.rdv; do
    rdvenc -f --no-audio -o mute.rdv "$input"
    run -0 --separate-stderr rdvdec --info --json mute.rdv
    assert_report '.tracks == []'
  done
}

@test "an image sequence is read" {
  make_clip
  rdvdec clip.rdv --frames :4 -o f_%03d.png
  run -0 --separate-stderr rdvenc f_%03d.png --fps 2 --json
  assert_report '.output == "f.rdv"'
  assert_output --partial '"duration":2.0,'
  : >f_002.png
  fails 3 "f_002.png: the file is empty; hurt.rdv has 3 frames" rdvenc f_%03d.png -o hurt.rdv
}

@test "a colour profile is kept" {
  ff -f lavfi -i testsrc=s=64x48 -frames 1 plain.jpg
  # An APP2 segment with the profile "abcd" goes after the marker that starts the image.
  {
    head -c 2 plain.jpg
    printf '\xff\xe2\x00\x14ICC_PROFILE\x00\x01\x01%s' abcd
    tail -c +3 plain.jpg
  } >tagged.jpg
  rdvenc tagged.jpg --verify
  run -0 --separate-stderr rdvdec --info tagged.rdv
  assert_output --partial icc_profile
  rdvdec tagged.rdv --pix-fmt rgb24 -o back.png
  grep -q iCCP back.png

  rdvenc plain.jpg
  fails 3 '"icc_profile" of the video differs' rdvdec plain.rdv --verify --against tagged.jpg
}

@test "what a damaged input holds is kept" {
  head -c $((13 * FRAME_BYTES - 5)) clip.raw >cut.raw
  fails 3 "cut.rdv has 12 frames" rdvenc cut.raw "${RAW[@]}" --verify
  assert_same_output stored_frames cut.rdv --and frames 0 12
  fails 1 "cut.rdv: is not skipped" rdvenc cut.raw "${RAW[@]}" --skip-existing

  make_clip
  fails 3 "clip.rdv is left as it was" rdvenc cut.raw "${RAW[@]}" -fo clip.rdv
  stored_frames clip.rdv | cmp - clip.raw
}

@test "damage inside a part is reported" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=9 -c:v ffv1 -level 3 -g 1 -slicecrc 1 hurt.nut
  flip_bit hurt.nut $(($(file_size hurt.nut) / 4))
  fails 3 "hurt.nut: the input is damaged" rdvenc hurt.nut --frames :45
}

@test "what holds no video is refused" {
  ff -f lavfi -i sine=d=0.1 sound.flac
  touch empty.mkv
  echo hello >text.mp4
  mkdir folder
  for name in sound.flac empty.mkv text.mp4 missing.mkv folder; do
    fails 1 "$name: " rdvenc "$name"
  done
  assert_prints "clip.raw empty.mkv sound.flac text.mp4" files
}

@test "a note says why a lossy input grew" {
  ff -f lavfi -i testsrc=s=128x96:d=1 -c:v mpeg4 lossy.avi
  run -0 rdvenc lossy.avi -c rdvideo
  assert_output --partial "mpeg4 is lossy"
}

@test "a batch goes on after an error, and failure outranks damage in the exit code" {
  frames 0 2 >cut.raw
  printf x >>cut.raw
  run -1 --separate-stderr rdvenc "${RAW[@]}" cut.raw missing.raw clip.raw -o new/out/ --json
  assert_statuses damaged failed ok
  assert_prints "clip.raw cut.raw new/out/clip.rdv new/out/cut.rdv" files
  run -3 rdvenc "${RAW[@]}" cut.raw clip.raw
}

@test "it descends into folders and resumes" {
  make_talk
  mkdir -p in/sub
  cp talk.mkv in/A.MKV
  mv talk.mkv in/sub/b.mkv
  mv clip.raw in/notes.txt
  rdvenc in -o flat/
  rdvenc -r in -o tree/
  assert_prints "flat/A.rdv in/A.MKV in/notes.txt in/sub/b.mkv tree/A.rdv tree/sub/b.rdv" files

  touch -d 2001-01-01 in/A.MKV
  run -0 --separate-stderr rdvenc -rf in -o tree --skip-existing --json
  assert_statuses ok skipped
}

@test "a shorter --seek-time gives more key frames and the same pictures" {
  keys() { rdvdec --timestamps a.rdv | jq -s 'map(select(.key)) | length'; }
  ff -f lavfi -i testsrc2=s=640x360:r=30:d=4 -pix_fmt bgr0 -c:v rawvideo a.nut
  for codec in screen rdvideo; do
    local fewer=0
    for time in 10 20ms 5ms; do
      rdvenc -qf --verify a.nut -c "$codec" --seek-time "$time"
      assert [ "$(keys)" -gt "$fewer" ]
      fewer=$(keys)
    done
  done
  fails 2 "--seek-time" rdvenc -f a.nut --seek-time soon
}
