#!/usr/bin/env bats
# Cutting an .rdv file, which copies the frames whose key frame is in the part and encodes only the others.

load ../shell/workspace

# Prints all that a listing says about the frames, except how they are coded.
listing() { rdvdec --timestamps "$1" | jq -c 'del(.key, .bytes)'; }

@test "a cut keeps the groups and the codec of its source" {
  make_clip
  rdvenc clip.rdv --frames 5:25 -o cut.rdv --verify
  assert_prints '0 5 15' key_frames cut.rdv
  assert_prints rdvideo codecs cut.rdv
  assert_same_output stored_frames cut.rdv --and frames 5 25

  run -0 rdvenc clip.rdv --from 1 --to 2.55 -o copy.rdv --json
  assert_report '.device == null' '.codec == "rdvideo"' '.frames == 16' '.duration - 1.55 | fabs < 1e-6'
  assert_same_output stored_frames copy.rdv --and frames 10 26
}

@test "a flag for the encoder makes a cut encode all frames" {
  rdvenc clip.raw "${RAW[@]}" --keyint 1
  rdvenc clip.rdv --from 0.5 -c screen -o same.rdv
  assert_prints '0 5 15' key_frames same.rdv
  rdvenc clip.rdv --from 0.5 -c rle -o other.rdv
  assert_prints rle codecs other.rdv
  rdvenc clip.rdv --from 0.5 -e default -o effort.rdv
  assert_prints 0 key_frames effort.rdv
  rdvenc clip.rdv --from 0.5 --keyint 2 -o interval.rdv
  assert_prints '0 20' key_frames interval.rdv
  rdvenc clip.rdv -o whole.rdv
  assert_prints 0 key_frames whole.rdv
}

@test "a copied cut equals an encoded one" {
  printf '1\n00:00:00,200 --> 00:00:02,500\nhello\n' >words.srt
  chapter_metadata 0:1000:c0 1000:3000:c1 >chapters.txt
  ff -f lavfi -i testsrc=s=64x48:r=4:d=3,fps=10 -f lavfi -i sine=d=3 -i words.srt -i chapters.txt -map_chapters 3 \
    -c:v ffv1 -c:a flac -c:s srt a.mkv
  rdvenc a.mkv --keyint 1
  local part flags
  for part in '--from 0.15' '--from 1 --to 2' '--from 0.95 --to 2.333' '--to 1.25' '--frames 11:14' '--frames 10:'; do
    read -ra flags <<<"$part"
    rdvenc -f a.rdv "${flags[@]}" -o copied.rdv --verify
    rdvenc -f a.rdv "${flags[@]}" -e fast -o encoded.rdv
    rdvdec --verify copied.rdv --against encoded.rdv
    assert_same_output listing copied.rdv --and listing encoded.rdv
  done
}

@test "nothing that was cut out remains" {
  # The rle codec stores these frames as they are, so their text can be found in a file.
  perl -e 'printf "<frame %02d text.>", $_ for 0 .. 29' >text.raw
  rdvenc text.raw --raw 16x1:gray@10 -c rle --keyint 1
  rdvenc text.rdv --frames 8:22 -o cut.rdv
  assert_equal "$(grep -ao 'frame [0-9]*' cut.rdv | cut -c7- | paste -sd' ')" "$(seq -w 8 21 | paste -sd' ')"
}

@test "damage among the copied frames is reported" {
  make_clip
  flip_middle_bit clip.rdv
  fails 3 'clip.rdv: frame 1' rdvenc clip.rdv --from 0.5 -o cut.rdv
  run -0 rdvdec --info --json cut.rdv
  assert_report .source_damaged '.frames >= 5'
  rdvdec --verify cut.rdv
}
