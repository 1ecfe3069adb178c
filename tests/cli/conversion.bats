#!/usr/bin/env bats
# Exports that change the frames: another pixel format, a constant rate, and the lossy formats for sharing.

load ../shell/workspace

# Makes "a.mkv" and "a.rdv", which show four flat colours for a second.
make_colours() { # FFMPEG_OPTION...
  local colours='geq=r=40+180*gte(X\,32):g=30+170*gte(Y\,24):b=90+N'
  ff -f lavfi -i "color=s=64x48:r=10:d=1,format=gbrp,$colours" "$@" -c:v ffv1 -y a.mkv
  rdvenc -f a.mkv
}

# Prints the samples in the middle of each quarter of each picture, one a line, as FFmpeg shows them.
quarter_samples() { # FILE
  ff -i "$1" -vf scale=flags=accurate_rnd+full_chroma_int,format=gbrp,scale=2:2:flags=neighbor -f rawvideo - |
    od -An -v -tu1 -w1
}

# Expects the colours of the two files to differ by at most TOLERANCE in every frame that both have.
assert_close_colours() { # FILE FILE TOLERANCE
  local distance
  quarter_samples "$1" >first.samples
  quarter_samples "$2" >second.samples
  distance=$(paste first.samples second.samples | awk '
    NF == 2 { compared = 1; distance = $1 > $2 ? $1 - $2 : $2 - $1; if (distance > max) max = distance }
    END { print max + 0; exit !compared }')
  ((distance <= $3)) || fail "the colours of $1 and $2 differ by $distance"
}

# Prints the seconds by which the start of the file's tone follows the end of its black pictures.
tone_lag() { # FILE
  ffmpeg -nostdin -copyts -i "$1" -af silencedetect=n=0.1:d=0.2 -vf blackdetect=d=0.2 -f null - 2>&1 |
    perl -0777 -ne '
      ($tone) = /silence_end: *([-0-9.]+)/ or die "there is no tone\n";
      ($flash) = /black_end: *([-0-9.]+)/ or die "there is no flash\n";
      print $tone - $flash'
}

@test "a refusal names a flag that works" {
  make_colours -pix_fmt bgr0
  fails 1 "--pix-fmt yuv444p converts" rdvdec a.rdv -o b.y4m
  run -0 rdvdec a.rdv --pix-fmt YUV444P --verify -o b.y4m
  assert_output --partial "bgr0 converted to yuv444p"
  refute_output --partial warning
  assert_close_colours b.y4m a.mkv 2
  fails 2 purple rdvdec a.rdv --pix-fmt purple
  fails 1 "cannot convert bgr0 to bayer_bggr8" rdvdec a.rdv --pix-fmt bayer_bggr8 -o b.raw
  fails 2 --pix-fmt rdvdec a.rdv --pix-fmt gray --framemd5
}

@test "the matrix and the range are honoured" {
  for range in tv pc; do
    make_colours -vf "scale=out_color_matrix=bt709:out_range=$range,format=yuv444p" \
      -colorspace bt709 -color_range "$range"
    fails 1 "--pix-fmt rgb24" rdvdec a.rdv -o b%d.png
    rdvdec -f a.rdv -o b%d.png --pix-fmt rgb24
    rdvdec -f a.rdv -o b.mkv --pix-fmt yuv420p
    for name in b.mp4 b.webm b.gif; do
      rdvdec -f a.rdv -o "$name"
    done
    for name in b%d.png b.mkv b.mp4 b.webm b.gif; do
      assert_close_colours "$name" a.mkv 5
    done
    rm b?.png
  done
}

@test "XYZ is converted to its colours" {
  ff -f lavfi -i testsrc=s=64x48:r=1:d=1 -pix_fmt xyz12le -c:v rawvideo a.nut
  rdvenc a.nut
  rdvdec a.rdv --pix-fmt rgb24 -o b.nut
  assert_close_colours a.nut b.nut 3
}

@test "a wider pixel format loses nothing" {
  make_clip
  rdvdec clip.rdv --pix-fmt gbrp12le -o wide.nut
  rdvdec clip.rdv --pix-fmt rgb24 -o rgb.raw
  rdvdec clip.rdv -o - | rgb - | cmp - rgb.raw

  # The first plane of the wide frame is green. Its top eight bits must be the source's.
  ff -i wide.nut -frames 1 -c copy -f rawvideo wide.raw
  pixels=$((64 * 48))
  od -An -v -tu2 -w2 --endian=little -N $((2 * pixels)) wide.raw | awk '{ print int($1 / 16) }' >wide.green
  od -An -v -tu1 -w3 -N $((3 * pixels)) rgb.raw | awk '{ print $2 }' >rgb.green
  assert_prints "$pixels" grep -c . wide.green
  cmp wide.green rgb.green
}

@test "a constant rate shows the frame of each tick" {
  make_clip
  rdvdec clip.rdv --verify -fo a.raw --fps 10
  cmp a.raw clip.raw
  rdvdec clip.rdv --verify -fo a.raw --fps 1
  frame_ranges 0:1 10:11 20:21 | cmp - a.raw
  rdvdec clip.rdv --verify -fo a.raw --fps 20 --frames 4:6
  frame_ranges 4:5 4:6 5:6 | cmp - a.raw
  rdvdec clip.rdv --verify -fo a.raw --fps 0.1 --from 2
  frames 20 21 | cmp - a.raw

  run -0 rdvdec clip.rdv --fps 5 -o f%d.png
  assert_output --partial "leaves out 15 of"
  assert [ -f f14.png ]
  assert [ ! -e f15.png ]
}

@test "a constant rate fills gaps and forgives rounding" {
  ff -f lavfi -i testsrc=s=64x48:r=30:d=3 -vf "select='lt(n,30)+gte(n,60)'" -fps_mode passthrough -c:v ffv1 a.mkv
  rdvenc -q a.mkv
  assert_silent rdvdec -q a.rdv --fps 30 -o b.avi
  assert_prints 30/1 probe stream=avg_frame_rate b.avi
  # The last frame before the gap is repeated 30 times.
  picture_hashes a.mkv | awk '{ print } NR == 30 { for (i = 0; i < 30; i++) print }' >expected
  picture_hashes b.avi | diff expected -
}

# Expects the tone in each kind of export of "flash.rdv" to have this lag, to within 30 ms.
assert_exports_have_lag() { # SECONDS [RDVDEC_OPTION...]
  local name lag
  for name in a.mkv a.nut a.mov a.avi a.mp4 a.webm; do
    rdvdec -f flash.rdv "${@:2}" -o "$name"
    lag=$(tone_lag "$name")
    assert_near "$lag" "$1" 0.03
  done
}

@test "sound stays in step in every export and part" {
  for codec in flac aac; do
    # The picture turns white and a tone starts 2 s after the first frame, whose time is 5 s.
    ff -f lavfi -i 'color=s=64x48:r=10:d=4,format=gray,geq=255*gte(T\,2)' \
      -f lavfi -i 'aevalsrc=sin(3000*t)*gte(t\,2):d=4' -c:v ffv1 -output_ts_offset 5 -y -c:a "$codec" flash.mkv
    rdvenc -f flash.mkv --keyint 1
    source_lag=$(tone_lag flash.mkv)
    assert_exports_have_lag "$source_lag"
    assert_exports_have_lag "$source_lag" --from 1.25
    assert_exports_have_lag "$source_lag" --frames 12:35 --fps 30
  done
}

@test "files for sharing are what browsers play" {
  ff -f lavfi -i testsrc=s=33x17:r=10:d=1 -f lavfi -i sine=d=1 -c:v ffv1 -c:a flac a.mkv
  rdvenc a.mkv
  entries=stream=codec_name,width,height,pix_fmt,color_range,color_space

  run -0 rdvdec a.rdv -o b.mp4
  assert_output --partial ".mp4 is lossy"
  refute_output --partial warning
  assert_prints "h264,34,18,yuv420p,tv,bt709 aac" probe "$entries" b.mp4
  # A browser can start before the download ends only if the index comes first.
  index=$(offset_of moov b.mp4)
  data=$(offset_of mdat b.mp4)
  assert [ "$index" -lt "$data" ]

  assert_silent rdvdec -q a.rdv -o b.webm
  assert_prints "vp9,34,18,yuv420p,tv,bt709 opus" probe "$entries" b.webm

  for format in mp4 webm gif mov; do
    piped a.rdv rdvdec - --format "$format" -o - | cat >streamed
    run -0 --separate-stderr picture_hashes streamed
    assert_line_count 10
  done
  fails 2 lossy rdvdec a.rdv --verify -o c.mp4
  fails 1 "leave out --pix-fmt" rdvdec a.rdv --pix-fmt rgb24 -o c.mp4
}

@test "files for sharing are upright" {
  make_colours -pix_fmt bgr0
  ff -i a.mkv -c:v png flat.mov
  for angle in 90 180 270; do
    copy_with_rotation "$angle" flat.mov turned.mov
    rdvenc -f turned.mov
    rdvdec -f turned.rdv -o b.webm
    assert_close_colours b.webm turned.mov 5
  done
}

@test "transparent pixels stay so in WebM and are black in MP4" {
  ff -f lavfi -i color=white@0:s=64x48:d=0.2,format=rgba -c:v png a.mov
  rdvenc a.mov
  rdvdec a.rdv -o b.webm
  rdvdec a.rdv -o b.mp4

  rgb b.mp4 >mp4.raw
  assert_prints ' 00' od -An -tx1 -N1 mp4.raw
  # FFmpeg's own VP9 decoder ignores alpha.
  ff -c:v libvpx-vp9 -i b.webm -f rawvideo -pix_fmt rgba webm.raw
  alpha=$(od -An -tu1 -j3 -N1 webm.raw)
  assert [ "$alpha" -lt 4 ]
}

@test "a GIF has each picture once, and no frame too short for a browser" {
  frame_ranges 0:1 0:1 0:2 1:2 >idle.raw
  rdvenc idle.raw "${RAW[@]}"
  rdvdec idle.rdv -o a.gif
  rdvenc clip.raw --raw 64x48:bgr0@150
  rdvdec clip.rdv -o b.gif

  assert_prints "30 20" probe packet=duration a.gif
  ff -i a.gif -fps_mode passthrough -f rawvideo -pix_fmt rgb24 gif.raw
  rdvdec clip.rdv --frames :2 -o - | rgb - | cmp - gif.raw
  assert_prints "2 2 2 2 2 2 2 2 2 2" probe packet=duration b.gif
}

@test "a fine time base and long frames fit every container" {
  ff -f lavfi -i testsrc=s=64x48:r=1/8:d=24 -enc_time_base 1/1000000000 -fps_mode passthrough -c:v ffv1 a.nut
  rdvenc a.nut
  for name in b.mkv b.mov b.avi b.mp4 b.webm b.gif; do
    rdvdec a.rdv -o "$name"
    assert_prints "0.000000 8.000000 16.000000" probe frame=best_effort_timestamp_time "$name"
  done
}

@test "a GIF's palette has the colours of one plain frame among colourful ones" {
  ff -f lavfi -i 'color=gray:s=256x128:r=10:d=0.6,format=rgb24,noise=alls=40:allf=t' \
    -f lavfi -i 'color=0xFF00FF:s=256x128:r=10:d=0.1,format=rgb24' -filter_complex concat -pix_fmt bgr0 -c:v rawvideo a.nut
  rdvenc a.nut
  rdvdec a.rdv -o a.gif

  ff -i a.gif -fps_mode passthrough -f rawvideo -pix_fmt rgb24 gif.raw
  rdvdec a.rdv --frames 6: -o - | rgb - | cmp - <(tail -c $((256 * 128 * 3)) gif.raw)
}
