#!/usr/bin/env bats
# The recorder's sound tracks, which it takes from a private PulseAudio server.

load ../shell/workspace
load recorder

# The sound is 16-bit stereo at 48 kHz.
BYTES_PER_SECOND=$((4 * 48000))

setup() {
  enter_workspace
  start_display 64x48x24
  start_sound_server
}

# Prints the samples of the recording's sound.
sound_so_far() { decode_so_far -q a.rdv -o - | ff -i - -f s16le -; }

assert_all_zero() { # FILE
  assert [ -s "$1" ]
  cmp -n "$(stat -c %s "$1")" "$1" /dev/zero
}

# Prints where the bytes of one file first appear in another, and fails if they do not.
offset_of_part() { # PART WHOLE
  perl -0777 -e '$part = <>; $at = index(<>, $part); die "not found\n" if $at < 0; print $at' "$1" "$2"
}

# Plays a fifth of a second in which every byte is that letter.
play_letter() { # LETTER
  head -c 40000 /dev/zero | tr '\0' "$1" | pacat -d t --rate 48000 --latency-msec 100 && sleep 0.3
}

letter_r_gets_recorded() { play_letter R && sound_so_far >sound && grep -qa RRRRRRRR sound; }

# Removes the sink whose monitor is being recorded. The server then moves the stream to the default source, which is
# "room" and has a tone. None of that tone may get into the recording.
assert_no_source_replaces() { # SOURCE
  local sink_module
  pactl load-module module-sine-source source_name=room
  pactl set-default-source t.monitor
  pactl set-default-sink t
  start_recording --audio "$1"
  pactl set-default-source room
  sleep 0.3

  sink_module=$(pactl list short modules | awk '/sink_name=t/ {print $1}')
  pactl unload-module "$sink_module"
  await grep "track 1 ends early.*t.monitor" log
  sleep 0.3
  finish_recording

  rdvdec a.rdv -o - | ff -i - -f s16le sound
  assert_all_zero sound
}

@test "each source is a track that holds its tone in step with the picture" {
  ff -f lavfi -i sine=440:d=1:r=48000 -ac 2 -f s16le tone
  rdvrec -o a.rdv --audio u.monitor --audio t.monitor -- "$BATS_TEST_DIRNAME/flash-and-play" tone
  rdvdec a.rdv
  assert_equal "$(probe stream=codec_name:stream_tags=title -select_streams a a.mkv)" "flac,u.monitor flac,t.monitor"

  ff -i a.mkv -map 0:a:0 -f s16le silence
  assert [ "$(stat -c %s silence)" -gt $((2 * BYTES_PER_SECOND)) ]
  assert_all_zero silence

  # A busy machine may starve the player, so a tenth of a second of the tone has to do.
  ff -i a.mkv -map 0:a:1 -af aresample=first_pts=0 -f s16le sound
  head -c $((BYTES_PER_SECOND / 10)) tone >piece
  offset_of_part piece sound

  # The tone starts about 0.15 s after the flash, which is the second picture.
  local leading_silence
  leading_silence=$(perl -0777 -ne '/[^\0]/ or die; print $-[0]' sound)
  rdvdec --changed --timestamps a.rdv | sed -n 2p >flash
  assert_jq flash "$leading_silence / $BYTES_PER_SECOND - .time - 0.15 | fabs <= 0.3"
}

@test "the sources are listed" {
  run -0 --separate-stderr rdvrec --list
  assert_output --partial "--audio t.monitor"
}

@test "the picture goes on when the sound server ends" {
  start_recording --audio
  kill "${pulse:?}"
  await grep "track 1 ends early" log
  finish_recording
  rdvdec --verify a.rdv
}

@test "the recording can be finished while the sound server hangs" {
  start_recording --audio
  kill -STOP "${pulse:?}"
  finish_recording
  kill -CONT "$pulse"
  rdvdec --verify a.rdv
}

@test "no other source replaces a named one that goes away" {
  assert_no_source_replaces t.monitor
}

@test "no other source replaces the default one that goes away" {
  assert_no_source_replaces default
}

@test "no other source replaces the default monitor that goes away" {
  assert_no_source_replaces @DEFAULT_MONITOR@
}

@test "nothing is heard from the time in which the recorder was stopped" {
  start_recording --audio t.monitor
  kill -STOP "${recorder:?}"
  await grep '^State:.T' "/proc/$recorder/status"
  play_letter S
  kill -CONT "$recorder"
  await letter_r_gets_recorded
  finish_recording

  sound_so_far >sound
  run -1 grep -qa SSSS sound
  # The stop stays in the track as silence.
  printf RRRR >piece
  assert [ "$(offset_of_part piece sound)" -gt $((BYTES_PER_SECOND * 8 / 10)) ]
}

@test "a missing source or server is named" {
  fails 1 "audio source 'nothing'" rdvrec -o a.rdv --audio nothing
  fails 1 "no PulseAudio or PipeWire server" env PULSE_SERVER="unix:$PWD/none" rdvrec -o a.rdv --audio
}
