#!/usr/bin/env bats
# Buttons, thumbnails, the waveform and subtitles in rdvplay's real window.

load ../shell/workspace
load window

# Succeeds if that pixel of the screen has that colour.
pixel_is() { # X Y RRGGBB
  [[ $(screen_pixels -vf "crop=1:1:$1:$2" | od -An -tx1 | tr -d ' ') == "$3" ]]
}

# Makes "colours.rdv", which is red for 10 s, green for 5 s and blue for 5 s. A tone sounds from 12 s to 14 s.
make_colours() { # [RDVENC_ARGUMENT...]
  ff -f lavfi -i "color=s=32x18:r=5:d=20,format=gbrp,geq=r=255*lt(T\,10):g=255*between(T\,10\,14.9):b=255*gte(T\,15)" \
    -f lavfi -i "aevalsrc=between(t\,12\,14)*sin(t*2000):d=20:s=8000" -s 640x360 -sws_flags neighbor \
    -pix_fmt bgr0 -c:v ffv1 -c:a flac colours.mkv
  rdvenc -q colours.mkv "$@"
  start_display 640x360x24
}

@test "the buttons play, pause, mute and change the speed" {
  make_colours
  SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard start_player colours.rdv --from 12 --paused
  await_title "frame 60 "
  click_at() { xdotool mousemove "$1" 296 click --repeat "${2:-1}" --delay 1 1; } # X [TIMES]
  play=25 slower=55 faster=128 mute=178
  play_for_a_while() {
    click_at $play
    await_title '^colours.rdv - '
    sleep 0.5
    click_at $play
  }
  click_at $mute
  play_for_a_while
  await_title "frame (6[1-9]|[7-9][0-9]) "
  test ! -e heard
  click_at $mute
  xdotool key Home
  play_for_a_while
  await test -e heard
  # At 1/64 of the speed, a frame lasts 13 s.
  await_title frame
  click_at $slower 7
  xdotool key Home
  await_title "frame 0 "
  play_for_a_while
  await_title "frame 0 "
  click_at $faster 16
  click_at $play
  await_title "frame 99 "
  quit_player
}

@test "pointing at the timeline shows that frame's thumbnail, also far from a key frame, and then costs no work" {
  make_colours --codec archive --keyint 1000
  start_player colours.rdv --paused
  await_title "frame 0 "
  xdotool mousemove 500 330
  await pixel_is 500 200 0000ff
  xdotool mousemove 400 330
  await pixel_is 400 200 00ff00
  await pixel_is 413 334 6edc96
  assert_player_sleeps
  await_title "frame 0 "
  quit_player
}

@test "the waveform shows sound over a still picture, and thumbnails pass over damage" {
  make_colours --keyint 10
  printf 'damage%.0s' {1..20} | dd of=colours.rdv bs=1 seek=$(($(file_size colours.rdv) / 8)) conv=notrunc status=none
  start_player colours.rdv --from 19 --paused --no-audio
  await_title "frame 95 "
  for x in $(seq 20 20 400); do xdotool mousemove "$x" 330; done
  await pixel_is 400 200 00ff00
  # The last two pixels lie on the line of silence and above it.
  await pixel_is 413 334 6edc96
  await pixel_is 600 340 6edc96
  run -1 pixel_is 600 334 6edc96
  quit_player
}

# Makes "subs.rdv", which is black, with those subtitles from 2 s to 12 s, and a second track from 14 s to 15 s.
make_subtitled() { # CODEC EXTENSION TEXT
  printf '1\n00:00:02,000 --> 00:00:12,000\n%b\n' "$3" >first.srt
  printf '1\n00:00:14,000 --> 00:00:15,000\nOther\n' >second.srt
  ff -f lavfi -i color=black:s=320x240:r=5:d=20 -i first.srt -i second.srt -map 0 -map 1 -map 2 -c:v png -c:s "$1" \
    -y "subs.$2"
  rdvenc -q "subs.$2" --keyint 5 -f
  head -c $((320 * 240 * 3)) /dev/zero >black
}

@test "subtitles show after any seek, and a key switches their track" {
  make_subtitled srt mkv Hello
  start_player subs.rdv --from 11.8 --paused
  await_title "frame 59 "
  await screen_differs_from black
  xdotool key period
  await screen_equals black
  xdotool key comma
  await screen_differs_from black
  xdotool key j
  await screen_equals black
  xdotool key --repeat 11 period
  await_title "frame 70 "
  await screen_differs_from black
  xdotool key j
  await screen_equals black
  quit_player
}

@test "subtitles appear over a still picture, as the same plain text from every codec" {
  make_subtitled srt mkv 'One, two\nthree'
  rdvenc -q subs.mkv --keyint 1000 -o still.rdv
  start_player still.rdv --from 1.9 --speed 0.25
  await_title still
  await screen_differs_from black
  screen_pixels >plain
  quit_player
  for coding in ass:mkv webvtt:mkv mov_text:mov; do
    make_subtitled "${coding%:*}" "${coding#*:}" '<i>One</i>, two\n<b>three</b>'
    start_player subs.rdv --from 9 --paused
    await screen_equals plain
    quit_player
  done
}
