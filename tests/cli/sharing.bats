#!/usr/bin/env bats
# The size of exports for sharing, changes of the picture within one such file, and their subtitles.

load ../shell/workspace

# Makes "NAME.mkv" and "NAME.rdv", which show smooth colours without black for a second.
make_gradient() { # NAME SIZE FFMPEG_OPTION...
  local colours='geq=r=80+150*X/W:g=80+150*Y/H:b=200-100*gte(X\,W/2)'
  ff -y -f lavfi -i "nullsrc=s=$2:r=10:d=1,format=gbrp,$colours" "${@:3}" -c:v ffv1 "$1.mkv"
  rdvenc -f "$1.mkv"
}

size_of() { probe stream=width,height -select_streams v "$1"; }

# Expects the export at that time to look like the first picture of the source after FFmpeg's filters.
assert_looks_like() { # EXPORT SECONDS SOURCE FILTERS
  local exact=scale=flags=accurate_rnd+full_chroma_int,format=rgb24 distance
  ff -y -i "$1" -vf "fps=10,trim=start=$2,$exact" -frames:v 1 -f rawvideo export.raw
  ff -y -i "$3" -vf "$exact,$4,format=rgb24" -frames:v 1 -f rawvideo wanted.raw
  assert_equal "$(file_size export.raw)" "$(file_size wanted.raw)"
  distance=$(paste <(od -An -v -tu1 -w1 export.raw) <(od -An -v -tu1 -w1 wanted.raw) |
    awk '{ sum += $1 > $2 ? $1 - $2 : $2 - $1 } END { print sum / NR }')
  assert_near "$distance" 0 1.8
}

# Makes "all.rdv", whose three seconds are those of "a", "b" and "c". They differ in size, pixel format and colours.
make_changing() {
  local part
  make_gradient a 96x64 -pix_fmt bgr0
  make_gradient b 160x48 -vf scale=out_color_matrix=bt601:out_range=pc -pix_fmt yuv444p \
    -colorspace smpte170m -color_range pc
  make_gradient c 64x128 -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709
  for part in a b c; do
    printf '1\n00:00:00,200 --> 00:00:00,800\ntext %s\n' "$part" >text.srt
    chapter_metadata "0:1000:$part" >chapters.txt
    ff -y -i "$part.mkv" -f lavfi -i sine=r=48000:d=1 -i text.srt -i chapters.txt -map 0 -map 1 -map 2 \
      -map_chapters 3 -c copy -c:a flac "full-$part.mkv"
    rdvenc "full-$part.mkv"
  done
  rdvenc --join --no-gaps full-?.rdv -o all.rdv
}

subtitles() { ff -i "$1" -f srt - | tr -d '\r' | grep -vE '^[0-9]*$' | paste -sd'|'; }

@test "--scale fits the picture between black bars" {
  make_gradient a 192x96 -pix_fmt bgr0
  for kind in mp4 webm gif; do
    rdvdec a.rdv --scale 128x128 -o "wide.$kind"
    assert_prints 128,128 size_of "wide.$kind"
    assert_looks_like "wide.$kind" 0 a.mkv scale=128:64,pad=128:128:0:32
    rdvdec a.rdv --scale 320x120 -o "tall.$kind"
    assert_looks_like "tall.$kind" 0 a.mkv scale=240:120,pad=320:120:40:0
  done
}

@test "--scale with one side keeps the shape, without bars" {
  make_gradient a 200x66 -pix_fmt bgr0
  rdvdec a.rdv --scale 100x -o a.mp4
  assert_prints 100,34 size_of a.mp4
  rdvdec a.rdv --scale 98x -o b.mp4
  assert_looks_like b.mp4 0 a.mkv scale=98:32
  rdvdec a.rdv --scale x33 -o a.gif
  assert_prints 100,33 size_of a.gif
}

@test "--scale goes by the rotation and the pixel aspect" {
  make_gradient a 96x96 -vf setsar=2 -pix_fmt bgr0
  rdvdec a.rdv --scale 128x -o a.mp4
  assert_prints 128,64,1:1 probe stream=width,height,sample_aspect_ratio a.mp4
  ff -i a.mkv -c:v png flat.mov
  copy_with_rotation 90 flat.mov turned.mov
  rdvenc turned.mov
  rdvdec turned.rdv --scale 128x128 -o b.mp4
  assert_looks_like b.mp4 0 turned.mov scale=64:128,pad=128:128:32:0
  rdvdec turned.rdv -o c.mp4
  assert_prints 96,96,1:2 probe stream=width,height,sample_aspect_ratio c.mp4
}

@test "--scale applies to what a crop leaves" {
  make_gradient a 192x96 -pix_fmt bgr0
  # The four numbers are the pixels to cut from the top, the bottom, the left and the right.
  ff -i a.mkv -c copy -metadata:s:v "RDV_SIDE_DATA=frame_cropping=$(perl -e 'print pack "V4", 0, 0, 96, 0' | base64)" b.mkv
  rdvenc b.mkv
  for kind in mp4 gif; do
    rdvdec b.rdv --scale 64x -o "b.$kind"
    assert_looks_like "b.$kind" 0 a.mkv crop=96:96:96:0,scale=64:64
  done
  rdvdec a.rdv --crop 96x96+96+0 --scale 64x -o c.mp4
  assert_looks_like c.mp4 0 a.mkv crop=96:96:96:0,scale=64:64
}

@test "--scale refuses exact exports and impossible sizes" {
  make_gradient a 16x128
  for kind in mkv png html wav; do
    fails 2 "only for .mp4, .webm and .gif" rdvdec a.rdv --scale 64x64 -o "b.$kind"
  done
  for size in x 64 0x64 -2x64 64x64x64 8194x64 99999999999999999999x2; do
    fails 2 "a size such as" rdvdec a.rdv --scale="$size" -o b.mp4
  done
  fails 2 "a width of 65, only an even one such as 66" rdvdec a.rdv --scale 65x64 -o b.mp4
  fails 2 "would be 2000x16000" rdvdec a.rdv --scale 2000x -o b.mp4
  assert_prints "a.mkv a.rdv clip.raw" files
}

@test "a picture that changes its size and colours stays in one file" {
  make_changing
  mkdir out
  for kind in mp4 webm gif; do
    assert_silent rdvdec -q all.rdv -o "out/all.$kind"
    assert_looks_like "out/all.$kind" 0.5 a.mkv pad=160:128:32:32
    assert_looks_like "out/all.$kind" 1.5 b.mkv pad=160:128:0:40
    assert_looks_like "out/all.$kind" 2.5 c.mkv pad=160:128:48:0
  done
  assert_prints "all.gif all.mp4 all.webm" eval 'cd out; files; cd ..'
  for name in out/all.mp4 out/all.webm; do
    assert_prints "a b c" probe chapter_tags=title "$name"
    assert_prints 3 grep -c text <(ff -i "$name" -f srt -)
    # The tone lasts three seconds, and never pauses for 2 ms.
    assert_near "$(ff -i "$name" -f s16le - | wc -c)" 288000 2048
    run -0 ffmpeg -nostdin -i "$name" -t 2.99 -af atrim=end=2.99,silencedetect=n=0.02:d=0.002 -f null -
    refute_output --partial silence_start
  done
  run -0 --separate-stderr rdvdec all.rdv --skip-existing --json -o out/all.mp4
  assert_statuses skipped
}

@test "the canvas is that of the selection, of --scale, or of a pipe's first picture" {
  make_changing
  rdvdec all.rdv --from 1.5 --to 2 -o part.mp4
  assert_prints 160,48 size_of part.mp4

  rdvdec all.rdv --cut 1-2 -o cut.mp4
  assert_prints 96,128 size_of cut.mp4

  rdvdec all.rdv --scale 128x128 -o scaled.mp4
  assert_looks_like scaled.mp4 1.5 b.mkv scale=128:38,pad=128:128:0:44

  rdvdec all.rdv --format mp4 -o - | cat >streamed.mp4
  assert_looks_like streamed.mp4 2.5 c.mkv pad=160:128:48:0

  for kind in mp4 gif; do
    piped all.rdv rdvdec - -o "piped.$kind"
    assert_looks_like "piped.$kind" 2.5 c.mkv scale=32:64,pad=96:64:32:0
  done
}

@test "text subtitles of every kind reach MP4 and WebM, and are cut" {
  cat >text.srt <<-'END'
	1
	00:00:00,200 --> 00:00:01,000
	Привет, <i>мир</i>

	2
	00:00:01,500 --> 00:00:02,900
	日本語 😀 <b>字幕</b> مرحبا
	END
  for source in srt.mkv ass.mkv webvtt.mkv mov_text.mp4; do
    ff -f lavfi -i color=s=32x32:r=10:d=3 -i text.srt -c:s "${source%.*}" "$source"
    rdvenc -f "$source" -o a.rdv
    for name in b.mp4 b.webm; do
      rdvdec -f a.rdv --from 0.5 --to 2.5 -o "$name"
      assert_prints "00:00:00,000 --> 00:00:00,500|Привет, <i>мир</i>|00:00:01,000 --> 00:00:02,000|日本語 😀 <b>字幕</b> مرحبا" \
        subtitles "$name"
    done
  done
}

@test "the text of subtitles does not become markup" {
  printf 'WEBVTT\n\n00:00.000 --> 00:01.000\nif (a &lt;b &amp;&amp; c) {d}&nbsp;e\n' >text.vtt
  ff -f lavfi -i color=s=32x32:r=10:d=1 -i text.vtt -c:s copy a.mkv
  rdvenc a.mkv
  rdvdec a.rdv -o b.mp4
  offset_of $'if (a <b && c) {d}\xc2\xa0e' b.mp4
  rdvenc b.mp4
  rdvdec b.rdv -o c.webm
  offset_of 'if (a &lt;b &amp;&amp; c) {d}' c.webm
}
