#!/usr/bin/env bats
# Everything in a source is stored, and the default export gives it back: further streams, attachments, timecodes,
# chapters, side data and unusual timing.

load ../shell/workspace

# Runs FFmpeg with two seconds of a test card as its first input.
from_test_card() { ff -y -f lavfi -i testsrc=s=64x48:r=10:d=2 "$@"; }

# Stores the source as "a.rdv", exports that as "back.mkv", and stores that as "again.rdv". All must hold the same.
assert_round_trip() { # SOURCE
  assert_silent rdvenc -qf --verify "$1" -o a.rdv
  rdvdec -f --verify a.rdv -o back.mkv 2>&1 | grep ' -> ' >report
  assert_regex "$(<report)" ', verified$'
  rdvenc -f back.mkv -o again.rdv
  rdvdec --verify a.rdv --against "$1"
  rdvdec --verify a.rdv --against back.mkv
}

# Adds a box to the sample entry of an MP4 file that has one H.264 track and whose movie box comes last.
add_to_sample_entry() { # FILE TYPE BODY_IN_HEX
  perl -0777 -pi -e '
    BEGIN { ($type, $hex) = splice @ARGV, 1 }
    $box = pack "N a4 H*", 8 + length($hex) / 2, $type, $hex;
    $entry = rindex($_, "avc1") - 4;
    substr($_, $entry + unpack("N", substr $_, $entry, 4), 0) = $box;
    for $parent (qw(moov trak mdia minf stbl stsd avc1)) {
      $at = rindex($_, $parent) - 4;
      substr($_, $at, 4) = pack "N", unpack("N", substr $_, $at, 4) + length $box;
    }' "$@"
}

second_video_hashes() { ff -i "$1" -map 0:v:1 -fps_mode passthrough -f framemd5 - | hashes; }

@test "further video streams are kept" {
  from_test_card -f lavfi -i testsrc2=s=32x32:r=25:d=2 -map 0 -map 1 -c:v libx264 -g 12 a.mp4
  assert_round_trip a.mp4
  second_video_hashes a.mp4 >whole
  assert_prints 50 grep -c . whole
  second_video_hashes back.mkv | diff whole -

  sed -n 16,35p whole >part
  rdvdec a.rdv --from 0.6 --to 1.4 --verify -o part.mkv
  second_video_hashes part.mkv | diff part -
  piped a.rdv rdvdec - --from 0.6 --to 1.4 -o piped.mkv
  second_video_hashes piped.mkv | diff part -

  ff -i a.mp4 -f lavfi -i sine=d=2 -map 0 -map 1 -c:v copy b.mp4
  rdvenc b.mp4
  rdvdec b.rdv --verify -o b.nut

  rdvenc a.rdv --frames :7 -o 1.rdv
  rdvenc a.rdv --frames 7: -o 2.rdv
  rdvenc --join 1.rdv 2.rdv -o joined.rdv
  rdvdec --verify joined.rdv --against a.mp4
}

@test "cover art and attachments are kept" {
  from_test_card -frames 1 cover.png
  from_test_card -i cover.png -map 0 -map 1 -c:v:0 libx264 -c:v:1 copy -disposition:v:1 attached_pic a.mp4
  assert_round_trip a.mp4
  ff -i back.mkv -map 0:v:1 -c copy -f rawvideo - | cmp - cover.png

  printf 'not really a font' >font.ttf
  from_test_card -c:v ffv1 -attach font.ttf -metadata:s:t mimetype=font/ttf b.mkv
  assert_round_trip b.mkv
  rdvdec a.rdv --frames 3,7 -o list.mkv
  ff -dump_attachment:t back.ttf -i list.mkv -f null -
  cmp back.ttf font.ttf
  run -0 --separate-stderr rdvdec --info a.rdv
  assert_output --partial 'attachment  17 bytes, filename "font.ttf"'
}

timecode() { probe stream_tags=timecode -select_streams v "$1"; }

@test "timecodes are kept, also in a cut" {
  from_test_card -r 25 -c:v png -timecode 10:00:00:00 a.mov
  assert_round_trip a.mov
  assert_prints 10:00:00:00 timecode back.mkv

  rdvdec a.rdv --from 1.5 --verify -o b.mov
  assert_prints 10:00:01:12 timecode b.mov
  rdvenc a.mov --frames 27: -o c.rdv
  rdvdec c.rdv -o c.mov
  assert_prints 10:00:01:02 timecode c.mov
  rdvdec a.rdv --fps 30 --verify -o d.mov

  rdvenc a.mov --frames :27 -o b.rdv
  rdvenc --join b.rdv c.rdv -o joined.rdv
  rdvdec --verify joined.rdv --against a.mov
}

@test "overlapping subtitles are divided for QuickTime" {
  cat >words.srt <<END
1
00:00:00,200 --> 00:00:01,000
one

2
00:00:00,500 --> 00:00:01,500
two
END
  from_test_card -i words.srt -c:v ffv1 a.mkv
  rdvenc a.mkv
  rdvdec a.rdv --verify -o b.mov
  ff -i b.mov -f srt - | tr -d '\r' | sed 's/<[^>]*>//g' >back.srt
  diff - back.srt <<END
1
00:00:00,200 --> 00:00:00,500
one

2
00:00:00,500 --> 00:00:01,000
one
two

3
00:00:01,000 --> 00:00:01,500
two

END
}

@test "chapters with the same start are kept" {
  chapter_metadata 500:2000:A 500:1000:B >chapters.txt
  from_test_card -i chapters.txt -c:v ffv1 a.nut
  assert_round_trip a.nut
  assert_prints "A B" probe chapter_tags=title back.mkv

  # FFmpeg writes both into Matroska as they are, but then reads only the first.
  from_test_card -i chapters.txt -map 0 -map 0 -c:v ffv1 b.mkv
  fails 1 "cannot store its nested, unordered or alternative chapters; --allow-loss" rdvenc b.mkv
  rdvenc b.mkv --allow-loss
  rdvdec --verify b.rdv --against b.mkv
}

@test "data streams are kept" {
  from_test_card -f data -i clip.raw -map 0 -map 1 -c:v libx264 -c:d copy -copy_unknown a.ts
  assert_round_trip a.ts
  run -0 --separate-stderr rdvdec --info again.rdv
  assert_output --partial "data        bin_data"
}

@test "the side data of a stream is kept" {
  from_test_card -c:v libx264 -pix_fmt yuv420p10le -vf setparams=color_trc=smpte2084 -color_trc smpte2084 a.mp4
  add_to_sample_entry a.mp4 mdcv 21349baa199608fc8a4839083d1340420098968000000032 # a mastering display
  add_to_sample_entry a.mp4 clli 03e80190                                         # light levels of 1000 and 400
  add_to_sample_entry a.mp4 colr "70726f66$(printf '70%.0s' {1..128})"            # "prof" and a profile of 128 bytes
  add_to_sample_entry a.mp4 st3d 0000000002                                       # stereo, side by side
  assert_round_trip a.mp4

  run -0 --separate-stderr rdvdec --info again.rdv
  for name in mastering_display content_light_level icc_profile stereo3d; do
    assert_output --partial "$name"
  done
  run -0 --separate-stderr probe stream_side_data back.mkv
  for words in "Mastering display" 1000,400 "side by side"; do
    assert_output --partial "$words"
  done
  fails 0 "the HDR pictures are not tone-mapped" rdvdec -q a.rdv -o b.mp4
}

@test "the edges to crop are kept" {
  from_test_card -c:v libx264 a.mp4
  # The clean aperture is 48/1 by 40/1, with offsets of 0/1 from the middle.
  add_to_sample_entry a.mp4 clap "$(printf %08x 48 1 40 1 0 1 0 1)"
  rdvenc a.mp4 --verify
  rdvdec a.rdv --verify -o b.mkv
  rdvenc b.mkv
  rdvdec b.rdv -o b.webm
  assert_prints 48,40 probe stream=width,height b.webm
}

@test "the side data of frames is kept" {
  from_test_card -c:v libx264 -bf 0 -g 5 \
    -bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+secret a.mkv
  assert_round_trip a.mkv
  grep -q secret again.rdv
  fails 0 "does not keep the side data" rdvdec -q a.rdv -o b.nut
}

deinterlaced_hash() { ff -i "$1" -vf yadif=1 -f md5 -; }

@test "the order of fields is kept" {
  from_test_card -vf setfield=bff -c:v libx264 -flags +ildct+ilme a.mkv
  assert_round_trip a.mkv
  assert_same_output deinterlaced_hash back.mkv --and deinterlaced_hash a.mkv
  rdvdec a.rdv -o b.y4m
  assert_contains "$(head -c 40 b.y4m)" " Ib "
  fails 0 "does not keep the order of interlaced fields" rdvdec -q a.rdv -o b.nut
}

@test "loop counts are kept" {
  from_test_card -plays 3 a.apng
  assert_round_trip a.apng
  rdvdec again.rdv -o b.apng
  # The chunk's name is followed by the number of frames and the number of plays.
  chunk=$(offset_of acTL b.apng)
  assert_prints ' 00 00 00 03' od -An -tx1 -j $((chunk + 8)) -N4 b.apng

  # A GIF without Netscape's extension plays once.
  ff -i a.apng -loop -1 once.gif
  rdvenc once.gif
  rdvdec once.rdv -o b.gif
  run -1 grep NETSCAPE b.gif
}

@test "dispositions are kept" {
  from_test_card -f lavfi -i sine=d=2 -map 0 -map 1 -map 1 -c:v ffv1 -c:a flac \
    -disposition:v original -disposition:a:0 comment -disposition:a:1 default+forced a.mkv
  assert_round_trip a.mkv
  probe stream_disposition a.mkv | grep 1 >expected
  probe stream_disposition back.mkv | diff expected -
}

@test "a stream that cannot be stored fails the job, unless the loss is allowed" {
  # The middle of the file has a stream that its start does not announce.
  ff -f lavfi -i testsrc=s=64x48:d=12,noise=alls=50:allf=t -c:v libx264 -qp 5 1.ts
  ff -f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i sine=d=1 -c:v libx264 -output_ts_offset 12.1 -tables_version 1 2.ts
  cat 1.ts 2.ts 1.ts >a.ts

  fails 1 "a.ts: cannot store its late stream 1 (audio, mp2); --allow-loss stores the rest" rdvenc -q a.ts
  assert [ ! -e a.rdv ]
  fails 1 "--allow-loss stores the rest; piped.rdv has 625 frames" piped a.ts rdvenc -q - -o piped.rdv
  fails 3 "lacks the" rdvdec --verify piped.rdv --against a.ts

  rdvenc a.ts --allow-loss --verify
  rdvdec --verify a.rdv --against a.ts
  run -0 --separate-stderr rdvdec --info a.rdv
  assert_output --partial "left out    late stream 1"
}

@test "each image has its own orientation" {
  from_test_card -frames 2 %d.jpg
  # The first image gets an Exif segment whose one entry is the orientation 6, a quarter turn.
  segment=ffe10022457869660000 tiff_header=4d4d002a00000008 entries=000101120003000000010006000000000000
  splice_bytes 1.jpg 2 0 "$segment$tiff_header$entries"
  rdvenc %d.jpg -o a.rdv --verify
  rdvdec a.rdv -o b.mp4
  assert_prints 64,64 probe stream=width,height b.mp4
  rdvdec a.rdv --frames 0 -o first.mp4
  rdvdec a.rdv --frames 1 -o second.mp4
  assert_prints 48,64 probe stream=width,height first.mp4
  assert_prints 64,48 probe stream=width,height second.mp4
}

@test "limited-range grey is kept or named" {
  perl -e 'print "\x47" x (16 * 16)' >grey.raw
  ff -f rawvideo -pix_fmt gray -s 16x16 -color_range tv -i grey.raw -c:v ffv1 -color_range tv a.mkv
  assert_round_trip a.mkv
  assert_same_output stored_frames a.rdv --pix-fmt rgb24 --and perl -e 'print "\x40" x (16 * 16 * 3)'
  for name in b.png b.mov b.nut b.avi; do
    fails 0 limited-range rdvdec -q a.rdv -o "$name"
  done
}

@test "a matrix that cannot be converted is kept, and its conversion is refused" {
  from_test_card -vf format=yuv444p,setparams=colorspace=ycgco -colorspace ycgco -c:v ffv1 a.mkv
  assert_round_trip a.mkv
  fails 1 "cannot convert the colours of the matrix ycgco" rdvdec a.rdv --pix-fmt rgb24 -o b.mkv
}

@test "an export is split only where its files would differ" {
  from_test_card -frames 1 -pix_fmt rgba 1.png
  from_test_card -frames 1 -pix_fmt pal8 2.png
  from_test_card -frames 1 -pix_fmt rgba 3.png
  rdvenc %d.png -o a.rdv
  assert_silent rdvdec -q a.rdv --verify -o b.mkv
  run -0 --separate-stderr picture_hashes b.mkv
  assert_line_count 3

  for matrix in bt709 bt2020nc; do
    from_test_card -vf "format=yuv420p,setparams=colorspace=$matrix" -colorspace "$matrix" -c:v ffv1 "$matrix.mkv"
  done
  rdvenc bt709.mkv bt2020nc.mkv
  rdvenc --join bt709.rdv bt2020nc.rdv -o c.rdv
  fails 0 "the export is split" rdvdec -q c.rdv --verify -o c.mkv
  assert_prints bt2020nc probe stream=color_space c-2.mkv
}

@test "long pauses are kept" {
  ff -f lavfi -i testsrc=s=64x64:r=25 -frames:v 4 -vf 'settb=1/90000,setpts=PTS+gte(N\,2)*24000/TB' \
    -fps_mode passthrough -enc_time_base 1/90000 -c:v rawvideo a.nut
  rdvenc a.nut
  rdvdec a.rdv -o b.mov --verify
  rdvdec a.rdv -o b.mp4
  rdvdec a.rdv -o b.mkv --verify
  for name in b.mov b.mp4 b.mkv; do
    assert_prints "0.000000 0.040000 24000.080000 24000.120000" probe packet=pts_time "$name"
  done
  rdvdec a.rdv --verify -o b.avi
  fails 0 "rounds the length of a long pause" rdvdec -q a.rdv -o b.apng
}

@test "an AVI export has the rate of its frames" {
  for rate in 30/1 30000/1001; do
    ff -y -f lavfi -i "testsrc=s=64x48:r=$rate" -frames 60 -c:v ffv1 a.mkv
    rdvenc -f a.mkv
    rdvdec -f a.rdv --verify -o b.avi
    assert_prints "$rate,60" probe stream=avg_frame_rate,nb_frames b.avi
  done
}

@test "the export of a cut file starts at zero" {
  make_clip
  rdvenc clip.rdv --from 2 -o a.rdv
  rdvdec a.rdv
  assert_prints 0.000000,1.000000 probe format=start_time,duration a.mkv
}

@test "the times that ffprobe prints choose their frames" {
  ff -f lavfi -i testsrc=s=64x48:r=30000/1001:d=1 -c:v png a.mov
  rdvenc a.mov
  times=$(probe packet=pts_time a.mov)
  rdvdec a.rdv --at "${times// /,}" -o stills/%d.png
  run -0 ls stills
  assert_line_count 30
}
