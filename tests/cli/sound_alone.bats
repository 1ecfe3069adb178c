#!/usr/bin/env bats
# Exports of the sound alone, and the choice of one audio track.

load ../shell/workspace

# Makes "a.rdv" from a file with three seconds of pictures and noise.
make_noise() { # FILE FFMPEG_OPTION...
  ff -y -f lavfi -i color=s=32x32:r=10:d=3 -f lavfi -i anoisesrc=r=48000:d=3:a=0.5:seed=1 "${@:2}" "$1"
  rdvenc -f "$1" -o a.rdv
}

# Makes "two.rdv", whose first audio track is silent.
make_two_tracks() {
  ff -f lavfi -i color=s=32x32:r=10:d=1 -f lavfi -i anullsrc=d=1 -f lavfi -i sine=d=1 -map 0 -map 1 -map 2 \
    -c:v ffv1 -c:a flac -metadata:s:a:1 title=Microphone two.mkv
  rdvenc two.mkv
}

# Prints the decoded samples in a format that holds all others exactly.
samples() { # FILE [FFMPEG_OPTION...]
  ff -i "$@" -f f64le -
}

@test "WAV and FLAC hold the exact samples of integer sound" {
  for codec in flac pcm_u8 pcm_s24le alac; do
    make_noise a.mkv -c:a "$codec" -ac 2
    for name in b.wav b.flac; do
      assert_silent rdvdec -qf a.rdv -o "$name"
      assert_same_output samples "$name" --and samples a.mkv
      assert_prints 3.000000 probe format=duration "$name"
    done
  done
}

@test "a WAV file keeps the room in which it becomes RF64" {
  make_noise a.mkv -c:a flac
  rdvdec a.rdv -o b.wav
  assert_prints 12 eval 'offset_of JUNK b.wav; echo'
}

@test "lossy, float and 32-bit sound is exact in WAV and refused in FLAC" {
  for codec in aac pcm_f32le pcm_s32le; do
    make_noise a.mov -c:a "$codec"
    rdvdec -f a.rdv -o b.wav
    assert_same_output samples b.wav -t 3 --and samples a.mov -t 3
    fails 1 ".wav holds that exactly" rdvdec a.rdv -o b.flac
  done
  assert_prints "a.mov a.rdv b.wav clip.raw" files
}

@test "the sound starts with the picture, and gaps are silence" {
  make_noise a.mkv -c:a pcm_s16le -af "asetnsamples=4800,aselect='between(n,5,9)+gte(n,20)'"
  samples a.mkv >stored
  { head -c $((24000 * 8)) /dev/zero; head -c $((24000 * 8)) stored; head -c $((48000 * 8)) /dev/zero; tail -c $((48000 * 8)) stored; } >wanted
  rdvdec a.rdv -o b.wav
  assert_same_output samples b.wav --and cat wanted

  rdvdec a.rdv --from 0.75 --to 1.5 -o part.flac
  assert_same_output samples part.flac --and dd if=wanted bs=8 skip=36000 count=36000 status=none
  rdvdec a.rdv --frames 12:15 -o gap.wav
  assert_same_output samples gap.wav --and head -c $((14400 * 8)) /dev/zero

  make_noise late.mkv -c:v ffv1 -c:a pcm_s16le -vf trim=start=1 -fps_mode passthrough
  run -0 rdvdec -q a.rdv -o late.wav
  assert_output --partial "1000 ms of sound before the first picture are left out"
  assert_same_output samples late.wav --and samples late.mkv -af atrim=start_sample=48000
}

@test "the sound alone follows cuts from the middle" {
  for codec in pcm_s16le pcm_f32le; do
    make_noise a.mov -c:a "$codec"
    samples a.mov >whole
    rdvdec -f a.rdv --cut 0.25-2.5 -o b.wav
    assert_same_output samples b.wav --and cat <(head -c $((12000 * 8)) whole) <(tail -c $((24000 * 8)) whole)
  done
}

@test "sound whose format rises gets the highest, or is refused from a pipe" {
  for channels in 1 2; do
    ff -f lavfi -i sine=r=48000:d=3 -ac "$channels" -f mp2 - >>all.mp2
  done
  ff -f lavfi -i color=s=32x32:r=10:d=6 -i all.mp2 -c:v ffv1 -c:a copy all.mkv
  rdvenc all.mkv
  rdvdec all.rdv -o b.wav
  assert_prints 2 probe stream=channels b.wav
  assert_near "$(probe format=duration b.wav)" 6 0.01
  samples b.wav >written
  samples all.mp2 -ac 2 >decoded
  assert_same_output tail -c 1000000 written --and tail -c 1000000 decoded
  fails 1 "number of channels rises" piped all.rdv rdvdec - -o c.wav
}

@test "of several tracks the user chooses one, in every export" {
  make_two_tracks
  fails 2 '1 (flac, stereo), 2 (flac, mono, "Microphone"); --audio-track N' rdvdec two.rdv -o b.wav
  fails 2 "has no audio track 3" rdvdec two.rdv --audio-track 3 -o b.mkv
  fails 2 "a track's number" rdvdec two.rdv --audio-track 0 -o b.wav
  assert_prints "clip.raw two.mkv two.rdv" files

  rdvdec two.rdv --audio-track 2 -o b.wav
  rdvdec two.rdv --audio-track 2 --verify -o b.mkv
  assert_prints "video audio" probe stream=codec_type b.mkv
  for name in b.wav b.mkv; do
    assert_same_output samples "$name" --and samples two.mkv -map 0:a:1
  done
  rdvdec two.rdv --audio-track 1 -o b.mp4
  assert_prints 0 eval 'ff -i b.mp4 -f s16le - | tr -d "\0" | wc -c'
}

@test "the sound alone works in batches and pipes, without decoding pictures" {
  make_talk
  rdvenc talk.mkv
  make_clip
  run -1 --separate-stderr rdvdec clip.rdv talk.rdv --format flac --json -o out/
  assert_statuses failed ok
  assert_contains "${lines[0]}" "has no sound"
  assert_prints talk.flac ls -A out
  run -0 --separate-stderr rdvdec talk.rdv --format flac --skip-existing --json -o out/
  assert_statuses skipped

  # A decoder would not fit into so little memory.
  run -0 --separate-stderr rdvdec talk.rdv --max-memory 1K --json -o b.wav
  assert_report '.device == null' '.output_frames == 0' ".output_bytes == $(file_size b.wav)"
  for format in wav flac; do
    piped talk.rdv rdvdec - --format "$format" -o - | cat >streamed
    assert_same_output samples streamed --and samples talk.mkv
  done
}

@test "an unfinished recording gives the sound that it has" {
  make_noise a.mkv -c:v ffv1 -c:a pcm_s16le
  truncate -s $(($(file_size a.rdv) / 2)) a.rdv
  fails 3 "its sound is in b.wav" rdvdec a.rdv -o b.wav
  samples b.wav >start
  samples a.mkv >whole
  cmp -n $((24000 * 8)) start whole
}

@test "flags that cannot apply to the sound alone are refused" {
  make_clip
  for flag in --verify --changed --no-audio --fps=10 --pix-fmt=rgb24 --at=1 --frames=1,5; do
    fails 2 .wav rdvdec clip.rdv "$flag" -o b.wav
  done
  fails 2 "-o b.flac" rdvdec clip.rdv b.flac
  fails 2 "rdvdec FILE.rdv -o b.wav" rdvenc clip.rdv -o b.wav
}
