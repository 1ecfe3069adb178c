#!/usr/bin/env bats
# Sound survives cuts and exports. The tests that measure when a beep plays are in sound_test.cpp.

load ../shell/workspace

# Prints the decoded samples of the first audio track as 16-bit mono.
samples() { # FILE
  ff -i "$1" -ac 1 -f s16le -
}

assert_seconds_of_sound() { # FILE SECONDS TOLERANCE
  local seconds
  seconds=$(ff -i "$1" -ac 1 -ar 48000 -f s16le - | wc -c | awk '{print $1 / 96000}')
  assert_near "$seconds" "$2" "$3"
}

# Makes the file with those options, and exports its sound to every lossless container.
assert_exports() { # FILE FFMPEG_OPTION...
  local name
  ff -y -f lavfi -i testsrc=s=64x48:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p "${@:2}" "$1"
  rdvenc -f -o a.rdv "$1"
  for name in b.mkv b.nut b.mov b.avi; do
    rdvdec -f a.rdv --verify -o "$name"
  done
}

# Writes the peak memory of five commands to "peaks-SECONDS", in KiB. The clip has two frames that far apart.
measure_peaks() { # SECONDS
  local measure=(env "ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=1" time -f %M -a -o "peaks-$1")
  ff -y -f lavfi -i "color=s=64x64:r=1/$1:d=$((2 * $1))" -f lavfi -i "sine=d=$1:r=48000" \
    -c:v ffv1 -c:a pcm_s16le -ac 2 a.mkv
  "${measure[@]}" rdvenc -f a.mkv --verify
  "${measure[@]}" rdvdec a.rdv --verify --against a.mkv
  "${measure[@]}" rdvdec -f a.rdv -o b.mkv
  "${measure[@]}" rdvdec -f a.rdv --fps 1 -o b.nut
  "${measure[@]}" rdvenc -f a.rdv --from $(($1 - 10)) -o b.rdv
}

@test "a cut of lossless sound is exact to the sample" {
  bytes_per_ms=$((48 * 2))
  for codec in flac pcm_s16le alac wavpack; do
    ff -y -f lavfi -i testsrc=s=32x32:r=10:d=4 -f lavfi -i anoisesrc=r=48000:d=4,aformat=s16 \
      -c:v ffv1 -c:a "$codec" a.mkv
    samples a.mkv >whole
    dd if=whole of=wanted bs="$bytes_per_ms" skip=1234 count=1111 status=none

    rdvenc -f a.mkv --keyint 1
    rdvdec -f a.rdv --from 1.234 --to 2.345 --verify -o b.mkv
    assert_same_output samples b.mkv --and cat wanted

    rdvenc -f a.mkv --from 1.234 --to 2.345 --verify -o c.rdv
    rdvdec -f c.rdv --verify -o c.mov
    assert_same_output samples c.mov --and cat wanted
  done
}

@test "a cut between two distant frames has the length that was asked for" {
  # The clip has no frame between 0.1 s and 3.9 s.
  ff -f lavfi -i color=s=32x32:r=10:d=4 -f lavfi -i sine=r=48000:d=4 \
    -vf "select='lt(n,2)+eq(n,39)'" -fps_mode passthrough -c:v ffv1 -c:a flac a.mkv
  rdvenc a.mkv
  rdvdec a.rdv --from 2 --to 3 --fps 10 -o b.mov
  rdvdec a.rdv --from 2 --to 3 -o c.mov
  assert_prints "1.000000 1.000000" probe stream=duration b.mov
  assert_prints "1.000000 1.000000" probe stream=duration c.mov
  run -0 --separate-stderr picture_hashes b.mov
  assert_line_count 10
}

@test "a track that starts late is exported whole" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=12 -itsoffset 8 -f lavfi -i sine=d=4 -c:v libx264 -g 10 -c:a aac a.ts
  rdvenc a.ts --verify
  rdvenc - -o piped.rdv < <(cat a.ts)
  assert_silent rdvdec -q a.rdv --verify -o b.mkv
  assert_silent rdvdec -q a.rdv --verify -o b.nut
  assert_silent rdvdec -q piped.rdv --verify -o c.mkv
  for name in b.mkv b.nut c.mkv; do
    assert_seconds_of_sound "$name" 4 0.1
  done
}

@test "rare codecs and empty tracks are exported" {
  assert_exports a.flv -c:a adpcm_swf
  assert_exports a.flv -ar 22050 -c:a nellymoser
  assert_exports a.avi -c:a adpcm_ima_wav
  assert_exports a.wmv -c:a wmav2
  assert_exports a.mp4 -c:a libmp3lame
  assert_exports a.mkv -af aselect=0 -c:a flac
}

@test "the channel layout of PCM is kept" {
  ff -f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i 'aevalsrc=sin(900*t):c=3.0:d=1' -c:v png -c:a pcm_s16le a.mov
  rdvenc a.mov
  rdvdec a.rdv --verify -o b.mkv
  assert_prints 3.0 probe stream=channel_layout -select_streams a b.mkv
  run -0 rdvdec a.rdv --verify -o b.nut
  assert_output --partial "channel layouts"
}

@test "memory does not grow with the sound between two frames" {
  # In the longer clip, 115 MB of sound lie between the two frames.
  measure_peaks 60
  measure_peaks 600
  mapfile -t shorter <peaks-60
  mapfile -t longer <peaks-600
  assert_equal "${#shorter[@]} ${#longer[@]}" "5 5"
  for command in "${!longer[@]}"; do
    assert test "${longer[command]}" -lt $((shorter[command] + 40000))
  done
}
