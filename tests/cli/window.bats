#!/usr/bin/env bats
# rdvplay's real window under Xvfb. xdotool presses the keys and moves the mouse, and the X server gives the pixels.

load ../shell/workspace
load window

@test "seeks and steps show exactly the source frame" {
  start_player card.rdv --paused
  await_frame 0
  xdotool key period period
  await_frame 2
  xdotool key Right Right
  await_frame 52
  xdotool key --repeat 13 comma
  await_frame 39
  await_title 'frame 39  0:07.800 / 0:20.000'
  xdotool key Left
  await_frame 14
  xdotool key shift+Right
  await_frame 19
  xdotool key Up
  await_frame 99
  xdotool key Down
  await_frame 0
  quit_player
}

@test "the time in the title selects the same frame in rdvdec" {
  rdvenc -q clip.raw --raw 64x24:bgr0@30
  start_player clip.rdv --frame 7 --paused
  await_title 'frame 7  0:00.234 '
  quit_player
  rdvdec -q clip.rdv --at 0:00.234 -o %d.png
  test -e 7.png
}

@test "the player plays, stays at the end and saves a still" {
  start_player card.rdv --from 17 --paused
  await_frame 85
  xdotool key bracketright bracketright bracketright space
  await_frame 99
  xdotool key comma s s
  await test -e card-00098-2.png
  assert_same_output rgb card-00098.png --and card_frame 98
  xdotool key space
  await_title 'frame 99'
  quit_player
  rdvplay card.rdv --from 19 --exit
}

@test "the timeline appears with the mouse, can be dragged and disappears" {
  start_player card.rdv --paused
  await_frame 0
  xdotool mousemove 50 220
  await_other_than_frame 0
  xdotool mousedown 1 mousemove 100 220 mousemove 162 100
  await_title 'frame 50 '
  xdotool mousemove 236 100 mouseup 1
  await_frame 75
  quit_player
}

@test "zooming keeps pixels sharp, and dragging pans" {
  enlarge=scale=320:240:flags=neighbor+full_chroma_int+full_chroma_inp
  start_player card.rdv --frame 7 --paused
  await_frame 7
  xdotool mousemove 100 60 click 4
  await_frame 7 "crop=160:120:50:30,$enlarge"
  xdotool mousedown 1 mousemove 80 70 mouseup 1
  await_frame 7 "crop=160:120:60:25,$enlarge"
  xdotool key 1
  await_frame 7
  quit_player
}

@test "overlays appear and disappear" {
  start_player card.rdv --frame 7 --paused
  await_frame 7
  for key in i d; do
    xdotool key "$key"
    await_other_than_frame 7
    xdotool key "$key"
    await_frame 7
  done
  xdotool key question
  await_other_than_frame 7
  xdotool key Escape
  await_frame 7
  quit_player
}

@test "full screen fills the screen under a window manager" {
  start_window_manager
  start_player card.rdv --paused
  await_title 'frame 0'
  await xdotool getactivewindow
  await_other_than_frame 0
  xdotool key f
  await_frame 0
  xdotool key Escape
  await_other_than_frame 0
  quit_player
}

@test "a dense screen gets a larger timeline and the same pixels" {
  start_display 320x240x24 -dpi 192
  start_player card.rdv --paused
  await_frame 0
  xdotool mousemove 50 220
  await_other_than_frame 0
  screen_pixels >seen
  run -1 cmp -l seen frame-0
  read -r first_changed_byte _ <<<"$output"
  # The timeline and the time above it cover 204 rows, which is twice as many as on a usual screen.
  assert_equal $((240 - first_changed_byte / (320 * 3))) 204
  quit_player
}

@test "a still picture or a pause costs no work" {
  ff -f lavfi -i color=s=320x240:r=60:d=120 -f lavfi -i sine=d=120 -c:v ffv1 -c:a flac -g 1000 -s 32x24 still.mkv
  rdvenc -q still.mkv

  # The title names the frame only during a pause, which shows that the player has started.
  start_player still.rdv --no-audio
  xdotool key space
  await_title frame
  xdotool key space
  assert_player_sleeps
  quit_player

  start_player still.rdv
  sleep 0.5
  xdotool key space
  await_title frame
  assert_player_sleeps
  quit_player
}

@test "the player answers keys while its pipe is idle" {
  mkfifo pipe
  exec 5<>pipe
  size=$(file_size card.rdv)
  head -c $((size / 2)) card.rdv >pipe 3>&- &
  start_player pipe --paused
  await_frame 0
  xdotool key Right
  await_frame 25
  xdotool key comma
  await_frame 24
  quit_player
}

@test "sound plays at the right time, and a missing sound driver is a warning" {
  ff -i card.mkv -itsoffset 18 -f lavfi -i sine=d=0.5 -c:v copy -c:a flac beep.mkv
  rdvenc -q beep.mkv

  # SDL's disk driver writes what would be heard, as 48000 samples of 8 bytes a second.
  SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard rdvplay beep.rdv --from 17 --exit
  start=$(perl -0777 -ne 'print $-[0] / (48000 * 8) if /[^\0]/' heard)
  end=$(perl -0777 -ne 'print $+[0] / (48000 * 8) if /^.*[^\0]/s' heard)
  assert_near "$start" 1 0.4
  assert_near "$end" 1.5 0.5

  SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=muted rdvplay beep.rdv --from 19.5 --no-audio --exit
  test ! -e muted

  run -0 --separate-stderr env SDL_AUDIODRIVER=none rdvplay beep.rdv --from 19.5 --exit
  assert_stderr_contains "warning: no sound"
}

@test "the keys are listed in pages that fit the window" {
  start_player card.rdv --frame 7 --paused
  await_frame 7
  # Each press turns a page, and the press after the last page closes the list.
  for pages in 0 1 2 3 "more than 3"; do
    screen_pixels >before
    xdotool key question
    await screen_differs_from before
    sleep 0.2
    if screen_equals frame-7; then break; fi
    # A page that fits leaves the last column and the last row alone.
    for edge in crop=1:240:319:0 crop=320:1:0:239; do
      assert_same_output screen_pixels -vf "$edge" --and card_frame 7 "$edge"
    done
  done
  assert_regex "$pages" '^[23]$'
  quit_player
}

@test "the window fits the screen with its title bar" {
  ff -i card.mkv -t 1 -s 300x210 -c:v ffv1 nearly.mkv
  rdvenc -q nearly.mkv
  start_window_manager
  for clip in card nearly; do
    start_player "$clip.rdv" --paused
    await_title "$clip.*frame 0"
    await active_window_is "$clip"
    window=$(xdotool getactivewindow)
    corners=$(xwininfo -id "$window" | grep Corners)
    # These are the distances from the top left and from the bottom right. The title bar has room, and none is negative.
    assert_regex "$corners" ': +\+[0-9]+\+[0-9]{2} .* -[0-9]+-[0-9]+ '
    quit_player
  done
}

@test "a missing sound card is one warning" {
  make_talk
  rdvenc -q talk.mkv
  fails 0 "warning: no sound" env SDL_AUDIODRIVER=alsa AUDIODEV=hw:NoSuchCard rdvplay -q talk.rdv --from 2.5 --exit
  refute_output
}
