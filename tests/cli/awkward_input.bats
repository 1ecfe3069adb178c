#!/usr/bin/env bats
# Ordinary inputs that other tools get wrong.

load ../shell/workspace

# Makes the file from a test card. Expects every codec and the exports to give its pictures back, in that pixel format.
assert_stored_exactly() { # FILE PIX_FMT WxH FFMPEG_OPTION...
  local file=$1 pix_fmt=$2 size=$3 codec
  ff -f lavfi -i "testsrc=r=10:d=0.5:s=$size" "${@:4}" "$file"
  picture_hashes "$file" >expected
  for codec in rle rdvideo dpcm-gr diff-index archive screen; do
    run -0 --separate-stderr rdvenc -fo a.rdv --json -c "$codec" "$file"
    assert_report ".pix_fmt == \"$pix_fmt\""
    stored_hashes a.rdv | diff expected -
  done
  rdvdec a.rdv --verify -o b.nut
  rdvdec a.rdv --verify -o b.mkv
  picture_hashes b.nut | diff expected -
}

@test "planar RGB is stored exactly" {
  assert_stored_exactly planar.mkv gbrp 64x48 -c:v libx264rgb -qp 0
}

@test "subsampled chroma with an odd size is stored exactly" {
  assert_stored_exactly odd.mkv yuv420p 33x17 -pix_fmt yuv420p -c:v ffv1 -level 1
}

@test "a picture of one pixel is stored exactly" {
  assert_stored_exactly pixel.mov rgb24 1x1 -c:v png
}

@test "alpha is stored exactly" {
  assert_stored_exactly alpha.mov rgba 64x48 -vf "format=rgba,geq=r='r(X,Y)':g=9:b=Y:a='X*4'" -c:v png
}

@test "packed 16-bit pixels are stored exactly" {
  assert_stored_exactly packed.avi rgb565le 64x48 -pix_fmt rgb565le -c:v zmbv
}

@test "10-bit samples are stored exactly" {
  assert_stored_exactly deep.mkv gbrp10le 64x48 -pix_fmt gbrp10le -c:v ffv1
}

@test "big-endian 16-bit samples are stored exactly" {
  assert_stored_exactly deeper.mov rgb48be 64x48 -pix_fmt rgb48be -c:v png
}

@test "semi-planar pictures are stored exactly" {
  assert_stored_exactly semiplanar.nut nv12 64x48 -pix_fmt nv12 -c:v rawvideo
}

@test "reordered frames are stored exactly" {
  assert_stored_exactly reordered.mp4 yuv420p 64x48 -pix_fmt yuv420p -c:v libx264 -bf 3
}

@test "a stream without timestamps is stored exactly" {
  assert_stored_exactly untimed.h264 yuv420p 64x48 -pix_fmt yuv420p -c:v libx264 -bf 3
}

@test "1-bit pixels are stored exactly" {
  assert_stored_exactly bits.avi monob 13x7 -pix_fmt monob -c:v png
}

@test "rows that run upwards keep their places" {
  ff -f lavfi -i testsrc=s=64x48:d=0.2 -pix_fmt bgra -c:v rawvideo down.avi
  rdvenc down.avi
  # A height of 48 instead of -48 makes the rows run upwards. FFmpeg gives such frames a negative stride.
  header=$(offset_of strf down.avi)
  assert_prints ' d0 ff ff ff' od -An -tx1 -j $((header + 16)) -N4 down.avi
  cp down.avi up.avi
  splice_bytes up.avi $((header + 16)) 4 30000000

  rdvenc up.avi --verify
  picture_hashes up.avi >up.hashes
  picture_hashes down.avi >down.hashes
  stored_hashes up.rdv | diff up.hashes -
  run -1 cmp up.hashes down.hashes
}

@test "an edit list hides what it cuts" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p -c:v libx264 whole.mp4
  ff -ss 1.5 -i whole.mp4 -c copy cut.mp4
  rdvenc cut.mp4 --verify
  picture_hashes whole.mp4 | tail -n +16 >expected
  stored_hashes cut.rdv | diff expected -
  rdvdec cut.rdv -o back.mov
  assert_prints 0.000000,1.500000 probe stream=start_time,duration -select_streams a back.mov
  rdvdec cut.rdv -o back.mkv --verify
}

@test "a file that was never finalised has all its frames" {
  for format in avi matroska flv; do
    # Through a pipe, FFmpeg cannot go back to complete the header.
    ff -f lavfi -i testsrc=s=64x48:r=10:d=2 -f "$format" - | cat >open
    rdvenc -f open
    assert_same_output stored_hashes open.rdv --and picture_hashes open
  done
}

# Makes the file from a test card and cuts its last third off.
assert_cut_is_damage() { # FILE [FFMPEG_OPTION...]
  ff -f lavfi -i testsrc=s=320x240:r=10:d=2 "${@:2}" "$1"
  truncate -s $(($(file_size "$1") * 2 / 3)) "$1"
  rm -f a.rdv
  run -3 --separate-stderr rdvenc "$1"
  assert_stderr_contains damaged
  assert_same_output stored_hashes a.rdv --and picture_hashes "$1"
}

@test "a file that is cut short is called damaged" {
  assert_cut_is_damage a.mkv -c:v ffv1
  assert_cut_is_damage a.mov -c:v png -movflags faststart
  assert_cut_is_damage a.y4m -pix_fmt gray
  assert_cut_is_damage a.apng
}

@test "a file that is cut short keeps its whole frames and replaces nothing" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=2 -c:v mjpeg a.avi
  rdvenc a.avi
  cp a.rdv whole.rdv
  index=$(offset_of idx1 a.avi)
  truncate -s $((index - 100)) a.avi
  fails 3 "a.rdv is left as it was" rdvenc a.avi -f --verify --skip-existing
  cmp a.rdv whole.rdv
  fails 3 "cut.rdv has 19 frames" rdvenc a.avi --verify -o cut.rdv
}

@test "large raw frames are kept up to a cut near the end of one" {
  ff -f lavfi -i testsrc=s=1600x1200 -frames:v 4 -pix_fmt yuv444p a.y4m
  ff -i a.y4m -f rawvideo a.yuv
  ff -i a.y4m -frames:v 3 whole.y4m
  truncate -s -1000 a.y4m a.yuv
  fails 3 "a.rdv has 3 frames" rdvenc -c rle a.y4m
  assert_same_output stored_hashes a.rdv --and picture_hashes whole.y4m
  fails 3 "b.rdv has 3 frames" rdvenc -c rle --raw 1600x1200:yuv444p@25 a.yuv -o b.rdv
  assert_same_output stored_hashes b.rdv --and picture_hashes whole.y4m
}

@test "a declared frame rate is only a hint" {
  ff -f lavfi -i testsrc=s=64x48:r=1000:d=1 -vf "select='lt(random(0),0.02)'" -fps_mode passthrough -c:v libvpx a.webm
  rdvenc a.webm
  rdvdec a.rdv
  probe frame=pts a.webm | grep . >expected
  probe frame=pts a.mkv | diff expected -

  ff -f lavfi -i testsrc=s=64x48:r=3579545/59736:d=0.5 -vf setsar=5/6 -c:v ffv1 b.nut
  rdvenc b.nut
  rdvdec b.rdv -o c.nut
  probe frame=pts_time:stream=sample_aspect_ratio b.nut | grep . >expected
  probe frame=pts_time:stream=sample_aspect_ratio c.nut | diff expected -
}

@test "every audio track comes back with its title and offset" {
  printf words >notes.txt
  ff -f lavfi -i sine=440:d=1 -f lavfi -i testsrc=s=64x48:d=1 -itsoffset 0.3 -f lavfi -i sine=880:d=1:r=48000 \
    -map 0 -map 1 -map 2 -c:v ffv1 -c:a:0 flac -c:a:1 aac -metadata:s:a:0 title=mic -metadata:s:a:1 title=desktop \
    -metadata title=Talk -attach notes.txt -metadata:s:t mimetype=text/plain a.mkv
  assert_silent rdvenc -q a.mkv --verify
  rdvdec a.rdv -o b.mkv
  entries=packet=pts_time,data_hash:stream=codec_name:stream_tags=title:format_tags=title
  for track in a:0 a:1; do
    expected=$(probe "$entries" -show_data_hash md5 -select_streams "$track" a.mkv)
    assert_contains "$expected" Talk
    assert_prints "$expected" probe "$entries" -show_data_hash md5 -select_streams "$track" b.mkv
  done
}

@test "a playlist cannot open the network" {
  cat >list.m3u8 <<END
#EXTM3U
#EXT-X-TARGETDURATION:1
#EXTINF:1,
http://127.0.0.1:9/a.ts
#EXT-X-ENDLIST
END
  run -1 --separate-stderr rdvenc -v list.m3u8
  assert_stderr_contains "not on whitelist"
}

@test "text from a file cannot steer a terminal" {
  # The text holds an escape sequence, a bell, two forms of CSI, DEL and a right-to-left override.
  text=$'a\x1b[2J\x07\xc2\x9b31m\x9b"\\\x7f\xe2\x80\xae z'
  ff -f lavfi -i testsrc=s=64x48:d=0.2 -f lavfi -i sine=d=0.2 -metadata "title=$text" -metadata "$text=1" \
    -metadata:s:a "title=$text" -c:v ffv1 -c:a flac -f nut "$text.nut"
  printf 'ffconcat version 1.0\n%s\n' "$text" >list.ffconcat

  {
    rdvenc "$text.nut"
    run -1 rdvenc -v "$text.nut" list.ffconcat
    echo "$output"
    run -2 rdvenc "--$text"
    echo "$output"
    rdvdec --info "$text.rdv" >info
    rdvdec --info --json "$text.rdv" >info.json
  } &>messages

  LC_ALL=C run -1 grep -aF -e $'\x1b' -e $'\x07' -e $'\x9b' -e $'\x7f' -e $'\xe2\x80\xae' messages info info.json
  assert_contains "$(<info)" 'title=a\x1b[2J\x07\xc2\x9b31m\x9b"\\x7f\xe2\x80\xae z'
  assert_contains "$(<info.json)" '"title":"a\u001b[2J\u0007\u009b31m'
  assert_contains "$(<info.json)" '\"\\\u007f\u202e z"'
}

@test "data that looks like a corrupt packet does not make a transport stream damaged, but a corrupt packet does" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=1 -c:v mpeg2video whole.ts
  # These null packets are padding. Each holds headers of the video with the flag for an error, at every fourth byte.
  perl -e 'print pack("H*", "471fff10" . "47c10010" x 46) x 2000' >>whole.ts
  rdvenc whole.ts --verify

  cp whole.ts flagged.ts
  flip_bit flagged.ts $((188 * 4 + 1)) 7
  run -3 rdvenc flagged.ts
}
