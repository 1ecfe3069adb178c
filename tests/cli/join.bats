#!/usr/bin/env bats
# Joining .rdv files: parts give their source back, with its sound, subtitles and chapters, and parts that do not fit
# are refused. join_sound_test.cpp measures where the sound of a join lies.

load ../shell/workspace

# Makes the file from four seconds of a test card and a tone of 48 kHz.
make_source() { # FILE FFMPEG_OPTION...
  ff -y -f lavfi -i testsrc=s=32x32:r=10:d=4 -f lavfi -i sine=r=48000:d=4 -map 0 -map 1 -pix_fmt yuv420p "${@:2}" "$1"
}

# Makes "a.mkv" and "a.rdv": six seconds with a chapter for each two, and a subtitle from 0.2 to 4.5 s.
make_chapters_and_subtitle() {
  printf '1\n00:00:00,200 --> 00:00:04,500\nhello\n' >words.srt
  chapter_metadata 0:2000:c0 2000:4000:c1 4000:6000:c2 >chapters.txt
  ff -f lavfi -i testsrc=s=64x48:r=10:d=6 -i words.srt -i chapters.txt -map_chapters 2 -c:v ffv1 -c:s srt a.mkv
  rdvenc a.mkv --keyint 1
}

# Prints the start, the end and the title of each chapter.
chapters() { probe chapter=start_time,end_time:chapter_tags=title "$1" | sed 's/00000,/,/g'; }

# Prints the start and the duration of each subtitle.
subtitle_times() { probe packet=pts_time,duration_time -select_streams s "$1"; }

@test "parts join into the whole" {
  make_talk
  rdvenc talk.mkv
  rdvenc talk.mkv --frames :13 -o a.rdv
  rdvenc talk.mkv --frames 13: -o b.rdv
  rdvenc --join a.rdv b.rdv -o c.rdv
  rdvdec c.rdv --verify --against talk.mkv
  assert_same_output rdvdec --framemd5 c.rdv --and rdvdec --framemd5 talk.rdv

  make_clip
  run -0 --separate-stderr rdvenc --join clip.rdv clip.rdv -o twice.rdv --json
  assert_output --partial '"duration":6.0,'
  assert_same_output stored_frames twice.rdv --from 2.9 --to 3.1 --and frame_ranges 29:30 0:1

  fails 1 "clip.rdv: lacks track 1 (audio, flac) of talk.rdv" rdvenc --join talk.rdv clip.rdv -o mixed.rdv
  fails 1 "also an input" rdvenc --join a.rdv b.rdv -fo b.rdv
}

@test "a gap between parts is named or closed" {
  rdvenc clip.raw "${RAW[@]}"
  rdvenc clip.rdv --to 1 -o a.rdv
  rdvenc clip.rdv --from 2 -o b.rdv

  run -0 --separate-stderr rdvenc --join a.rdv b.rdv -o kept.rdv --json
  assert_output --partial '"duration":3.0,'
  assert_output --partial "b.rdv starts 1.0 s after the part before it ends; --no-gaps"

  run -0 --separate-stderr rdvenc --join --no-gaps a.rdv b.rdv -o closed.rdv --json
  assert_output --partial '"duration":2.0,'
  assert_report 'has("notes") | not'
  assert_same_output stored_frames closed.rdv --and frame_ranges 0:10 20:30
}

# Makes "b.rdv" with these options for its sound, and expects it not to join "a.rdv".
assert_join_is_refused() { # WORDS FFMPEG_OPTION...
  make_source b.mkv -c:v ffv1 "${@:2}"
  rdvenc -f b.mkv
  fails 1 "$1" rdvenc --join a.rdv b.rdv -o c.rdv
}

@test "a refusal says how the sound of two parts differs" {
  make_source a.mkv -c:v ffv1 -c:a flac
  rdvenc a.mkv
  assert_join_is_refused "b.rdv: track 1 (audio, flac) has the sample rate 44100, against 48000 in a.rdv" \
    -c:a flac -ar 44100
  assert_join_is_refused "has the channel layout stereo, against mono in a.rdv" -c:a flac -ac 2
  assert_join_is_refused "has another number of bits in a sample than a.rdv" -c:a flac -sample_fmt s32
  assert_join_is_refused "has the codec aac, against flac in a.rdv; --no-audio joins" -c:a aac
  assert_join_is_refused "b.rdv: has track 2 (audio, flac), which a.rdv lacks" -c:a flac -map 1

  rdvenc --join --no-audio a.rdv b.rdv -o c.rdv
  run -0 --separate-stderr rdvdec --info c.rdv
  assert_output --partial "8.000 s"
  assert_output --partial "left out    audio"
  refute_output --partial flac
}

@test "parts that are cut at any times give the sound back without a seam" {
  for codec in flac aac libopus libmp3lame; do
    ff -y -f lavfi -i testsrc=s=32x32:r=30:d=6 -f lavfi -i anoisesrc=r=48000:d=6 -c:v ffv1 -c:a "$codec" a.mkv
    rdvenc -f a.mkv --keyint 1
    rdvdec -f a.rdv -o whole.mkv
    for part in {0..6}; do
      rdvenc -f a.rdv --from $((part * 777))ms --to $(((part + 1) * 777))ms -o "$part.rdv"
    done
    rdvenc -f a.rdv --from $((7 * 777))ms -o 7.rdv
    rdvenc -f --join {0..7}.rdv -o joined.rdv
    rdvdec -f joined.rdv --verify -o joined.mkv
    assert_same_output ff -i joined.mkv -f s16le - --and ff -i whole.mkv -f s16le -
  done
}

@test "parts give back a gap in the sound, an edit list, ALAC and overlapping chapters" {
  make_source gap.mkv -c:v ffv1 -af "asetnsamples=100:0,aselect='not(gte(t,0.7)*lt(t,1.3))'" -c:a aac
  make_source whole.mp4 -c:v libx264 -qp 0 -g 12 -c:a aac
  ff -ss 0.5 -i whole.mp4 -c copy trimmed.mp4
  make_source alac.mov -c:v libx264 -qp 0 -g 12 -c:a alac
  chapter_metadata 0:2000:A 500:3000:B >chapters.txt
  ff -i gap.mkv -i chapters.txt -an -c copy overlapping.mkv

  for source in gap.mkv trimmed.mp4 alac.mov overlapping.mkv; do
    rdvenc -f "$source" --frames :10 -o 1.rdv
    rdvenc -f "$source" --frames 10: -o 2.rdv
    rdvenc -f --join 1.rdv 2.rdv -o joined.rdv
    rdvdec --verify joined.rdv --against "$source"
  done
}

@test "a subtitle does not reach into the next part" {
  make_chapters_and_subtitle
  ff -i a.mkv -map_chapters -1 -vf trim=0:2 -c:v ffv1 -c:s copy b.mkv
  rdvenc b.mkv
  rdvenc --join b.rdv b.rdv -o c.rdv
  rdvdec c.rdv
  assert_prints "0.200000,1.800000 2.200000,4.300000" subtitle_times c.mkv
}

@test "a divided subtitle and a divided chapter become one again" {
  make_chapters_and_subtitle
  rdvenc a.mkv --frames :10 -o 1.rdv
  rdvenc a.rdv --frames 10:30 -o 2.rdv
  rdvenc a.mkv --from 3 -o 3.rdv
  piped 2.rdv rdvenc --join 1.rdv - 3.rdv -o b.rdv
  rdvdec --verify --against a.mkv b.rdv
  rdvdec b.rdv
  assert_same_output ff -i b.mkv -f srt - --and ff -i a.mkv -f srt -
  assert_prints "0.0,2.0,c0 2.0,4.0,c1 4.0,6.0,c2" chapters b.mkv
}

@test "chapters and subtitles stay with their pictures" {
  make_chapters_and_subtitle
  rdvenc a.rdv --to 1 -o 1.rdv
  rdvenc a.rdv --from 4 -o 2.rdv
  rdvenc --join --no-gaps 1.rdv 2.rdv -o b.rdv
  rdvdec 1.rdv b.rdv
  assert_prints "0.0,1.0,c0 1.0,3.0,c2" chapters b.mkv
  assert_prints 0.200000,1.300000 subtitle_times b.mkv
  assert_prints 0.0,1.0,c0 chapters 1.mkv
  # A part does not even store the titles of the chapters outside it.
  run -1 grep c1 1.rdv

  rdvdec a.rdv --frames 25:35 -o c.mkv
  assert_prints 0.0,1.0,c1 chapters c.mkv
  rdvdec a.rdv --to 0.5 -o d.mp4
  assert_prints 0.0,0.5,c0 chapters d.mp4
  assert_prints 0.500000 probe format=duration d.mp4
}

@test "parts in the wrong order get a warning" {
  make_clip
  for part in 1 2 10; do
    rdvenc clip.rdv --frames "$((part - 1)):$part" -o "part$part.rdv"
  done
  fails 0 "part2.rdv starts before part10.rdv" rdvenc -q --join part1.rdv part10.rdv part2.rdv -o a.rdv
  assert_silent rdvenc -q --join clip.rdv clip.rdv -o b.rdv
}

@test "a part with another frame rate is moved exactly" {
  ff -f lavfi -i testsrc=s=64x48:r=30000/1001 -frames 7 -c:v ffv1 a.nut
  ff -f lavfi -i testsrc=s=64x48:r=2 -frames 2 -c:v ffv1 b.avi
  rdvenc a.nut b.avi
  rdvenc --join a.rdv b.rdv -o c.rdv
  start=$(rdvdec --timestamps c.rdv | jq -s '.[7].time')
  assert_near "$start" 0.2335666667 1e-8 # 7 * 1001 / 30000
}
