#!/usr/bin/env bats
# A lossless export keeps what describes the pictures, or a warning names what its container cannot hold.

load ../shell/workspace

# Makes the file from a test card, and stores it as "a.rdv".
store_test_card() { # FILE FFMPEG_OPTION...
  ff -f lavfi -i testsrc=s=64x48:r=10:d=1 "${@:2}" "$1"
  rdvenc "$1" --verify -fo a.rdv
}

rgb_hashes() { ff -i "$1" -fps_mode passthrough -pix_fmt rgb24 -f framemd5 - | hashes; }

@test "each frame keeps its palette" {
  store_test_card a.avi -c:v zmbv \
    -vf 'hue=h=t*90,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1'
  assert_same_output stored_hashes a.rdv --and picture_hashes a.avi
  for name in b.mkv b.nut b.mov b.avi b.apng b%d.png; do
    rdvdec a.rdv --verify -o "$name"
    assert_same_output rgb_hashes "$name" --and rgb_hashes a.avi
  done
}

@test "colour and aspect are kept or named" {
  store_test_card a.mkv \
    -vf setsar=5/6,scale=out_range=pc,format=yuv444p,setparams=color_primaries=bt709:color_trc=iec61966-2-1 \
    -color_range pc -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -c:v ffv1
  entries=stream=sample_aspect_ratio,color_range,color_space,color_transfer,color_primaries

  assert_silent rdvdec -q a.rdv -o b.mkv
  assert_prints 5:6,pc,bt709,iec61966-2-1,bt709 probe "$entries" b.mkv

  fails 0 full-range rdvdec -q a.rdv -o b.mov
  run -0 probe "$entries" b.mov
  assert_output --partial 5:6,
  assert_output --partial ,bt709,iec61966-2-1,bt709

  fails 0 "colour description" rdvdec -q a.rdv -o b.y4m
  run -0 probe "$entries" b.y4m
  assert_output --partial 5:6,pc,

  for name in b.nut b.avi; do
    run -0 rdvdec a.rdv -o "$name"
    assert_output --partial "colour description"
    assert_output --partial full-range
    run -0 probe "$entries" "$name"
    assert_output --partial 5:6,
  done
}

@test "a matrix alone is kept in QuickTime" {
  store_test_card a.mkv -pix_fmt yuv444p -colorspace bt709 -c:v ffv1
  rdvdec a.rdv -o b.mov
  assert_prints bt709 probe stream=color_space b.mov
}

@test "rotation is kept or named" {
  store_test_card flat.mov -c:v png
  copy_with_rotation 90 flat.mov a.mov
  rdvenc a.mov -f
  assert_same_output stored_hashes a.rdv --and picture_hashes flat.mov

  assert_silent rdvdec -q a.rdv -o b.mov
  assert_prints 90 probe stream_side_data=rotation b.mov

  # Only newer versions of FFmpeg can write a rotation into Matroska.
  run -0 rdvdec -q a.rdv -o b.mkv
  if [[ -n $output ]]; then
    assert_output --partial "does not keep the rotation"
  else
    assert_prints 90 probe stream_side_data=rotation b.mkv
  fi

  fails 0 "does not keep the rotation" rdvdec -q a.rdv -o b.nut
}

@test "raw frames are laid out as FFmpeg lays them out" {
  for pix_fmt in rgb24 gbrp yuv420p nv12 gray16be rgb565le yuv422p10le; do
    ff -f lavfi -i testsrc=s=33x17:d=0.2 -pix_fmt "$pix_fmt" -f rawvideo -y a.raw
    rdvenc -f a.raw --raw "33x17:$pix_fmt@25"
    rdvdec -f a.rdv --verify -o b.raw
    cmp a.raw b.raw
  done
}

@test "spare bits that vary are kept or named" {
  frames 0 3 >a.raw
  flip_bit a.raw -1
  rdvenc a.raw "${RAW[@]}"
  rdvenc clip.raw "${RAW[@]}"

  stored_frames a.rdv -q 2>&1 | cmp - a.raw
  assert_silent rdvdec -q a.rdv -o b.nut
  ff -i b.nut -c copy -f rawvideo - | cmp - a.raw

  for name in b.mkv b.mov b.avi b.apng; do
    fails 0 "bits of a pixel that show nothing" rdvdec -q a.rdv -o "$name"
    assert_silent rdvdec -qf clip.rdv -o "$name"
  done

  rdvenc -f a.raw --raw 64x48:gray10le@10
  fails 0 "bits of a pixel that show nothing" rdvdec -qf a.rdv
}

@test "an export of full HD fits in 200 megabytes" {
  if is_sanitized; then skip "the sanitizer's own memory would count"; fi
  # Pictures that are new all over make the decoder keep as many as it may.
  ff -f lavfi -i life=s=640x360:seed=1 -vf scale=1920:1080:flags=neighbor -frames 14 -pix_fmt bgr0 -c:v rawvideo \
    -f nut - | rdvenc - --device cpu -o a.rdv
  for format in mkv nut; do
    /usr/bin/time -f %M -o peak-kib rdvdec a.rdv --device cpu -j2 --format "$format" -o - >/dev/null
    assert [ $(($(<peak-kib) * 1024)) -lt 200000000 ]
  done
}

@test "a number in an output pattern may have ten digits or more" {
  make_clip
  rdvdec clip.rdv --frames 3,4 -o f%013d.png
  assert_prints "clip.raw clip.rdv f0000000000003.png f0000000000004.png" files
}

# Prints the size of each video packet.
packet_sizes() { probe packet=size -select_streams v "$1"; }

@test "repeated frames are exact in every lossless kind, with any number of threads" {
  local ranges=(0:2 1:2 1:2 2:20 19:20 5:6 5:6 5:6) kind threads
  frame_ranges "${ranges[@]}" >idle.raw
  rdvenc idle.raw "${RAW[@]}"
  for kind in mkv avi mov apng nut; do
    for threads in 1 3; do
      rdvdec idle.rdv -j "$threads" --verify -o "$threads.$kind"
      assert_same_output rgb "$threads.$kind" --and rgb "1.$kind"
    done
  done
  rdvdec idle.rdv --pix-fmt yuv444p --verify -o idle.y4m
  rdvdec idle.rdv -j 3 --verify -o 'shots/%02d.png'
  assert_same_output rgb 'shots/%02d.png' --and rgb 1.mkv
  # Each FFV1 frame is a key frame, so the repeats of frame 1 have its packet.
  assert_equal "$(probe packet=flags 1.mkv | tr -cd K | wc -c)" 26
  assert_equal "$(packet_sizes 1.mkv | cut -d' ' -f2-4 | tr ' ' '\n' | uniq | wc -l)" 1
}

@test "an APNG frame holds only the rectangle that changed" {
  local format
  for format in gray ya8 rgb24 rgba rgb48be monob; do
    ff -y -f lavfi -i "testsrc=s=67x41:r=10:d=0.1,loop=7:1,drawbox=13:9:20:7:white:fill:enable='between(n,2,4)'" \
      -pix_fmt "$format" -c:v rawvideo box.nut
    rdvenc -f box.nut
    rdvdec -f box.rdv --verify -o "$format.apng"
  done
  # A frame control chunk states the width, the height and the position after its sequence number.
  assert_equal "$(perl -0777 -ne 'print join("x", unpack "N4", $1), " " while /fcTL....(.{16})/gs' rgb24.apng)" \
    '67x41x0x0 1x1x0x0 20x7x13x9 1x1x0x0 1x1x0x0 20x7x13x9 1x1x0x0 1x1x0x0 '
}

@test "the PNG files before damage are written, although several are compressed at once" {
  make_clip
  flip_middle_bit clip.rdv
  run -3 rdvdec clip.rdv -j 1 -o 'one/%02d.png'
  run -3 rdvdec clip.rdv -j 3 -o 'three/%02d.png'
  [[ -s three/12.png ]]
  diff -r one three
}
