#!/usr/bin/env bats
# Choosing edits in rdvplay's real window. Each test pastes the copied command into a shell, and checks the result.

load ../shell/workspace
load window

clipboard() { timeout 10 xclip -o -selection clipboard; }
clipboard_has() { [[ $(clipboard) == *"$1"* ]]; }

# Waits for a command with those words, and runs it in another folder.
paste_command() { # WORDS
  await clipboard_has "$1"
  (cd / && bash -c "$(clipboard)")
}

press_at_frame() { # FRAME KEY
  await_title "frame $1 "
  xdotool key "$2"
}

raw() { rdvdec -q "$1" -o - --format raw; }

@test "in and out points select the frames that were seen, at 30000/1001 fps and after a cut" {
  rdvenc -q clip.raw --raw 64x24:bgr0@30000/1001 -o ntsc.rdv
  size=$((64 * 24 * 4))
  part() { dd if=clip.raw bs=$size skip="$1" count=$(($2 - $1)) status=none; }
  total=$(($(file_size clip.raw) / size))
  start_player ntsc.rdv --frame 4 --paused
  press_at_frame 4 I
  xdotool key period period period
  press_at_frame 7 O
  xdotool key y
  paste_command "--keep 0:00.133467-0:00.266933 "
  assert_same_output raw ntsc-kept.rdv --and part 4 8
  xdotool key x
  paste_command --cut
  cmp <(raw ntsc-cut.rdv) <(part 0 4 && part 8 "$total")
  quit_player

  # This cut shortens the frames 1 and 4, so the later ones start between the ticks of the frame rate.
  rdvenc -q ntsc.rdv --cut 0.05-0.15 -o before.rdv
  start_player before.rdv --frame 3 --paused
  press_at_frame 3 I
  xdotool key period
  press_at_frame 4 O
  xdotool key y
  paste_command before-kept.rdv
  assert_same_output raw before-kept.rdv --and part 5 7
  xdotool key End
  press_at_frame $((total - 3)) O
  xdotool key y
  paste_command before-kept-2.rdv
  assert_same_output raw before-kept-2.rdv --and part 5 "$total"
  quit_player
}

@test "times that count nanoseconds are copied in full" {
  ff -i card.mkv -vf settb=1/1000000000,setpts=N*33366667+7*N*N -fps_mode passthrough -enc_time_base 1:1000000000 \
    -frames:v 10 -c:v ffv1 fine.nut
  rdvenc -q fine.nut
  start_player fine.rdv --frame 4 --paused
  press_at_frame 4 I
  xdotool key O y
  paste_command "--keep 0:00.13346678-0:00.16683351 "
  assert_same_output raw fine-kept.rdv --and rdvdec -q fine.rdv --frames 4 -o - --format raw
  quit_player
}

@test "a rectangle that is dragged over a zoomed picture is masked in the selected frames, and cropped" {
  start_player card.rdv --frame 7 --paused
  press_at_frame 7 I
  # The window then shows 160x120+50+30 at twice its size.
  xdotool key O mousemove 100 60 click 4 mousemove 121 91 mousedown 3 mousemove 21 40 mouseup 3 key h
  paste_command "--mask 51x26+60+50@0:01.400-0:01.600 "
  rdvdec -q card-masked.rdv --frames 6:9 -o %d.png
  for frame in 6 8; do assert_same_output rgb "$frame.png" --and card_frame "$frame"; done
  assert_same_output rgb 7.png --and card_frame 7 "split[a][b];[b]crop=51:26,lutrgb=0:0:0[m];[a][m]overlay=60:50:format=rgb"
  # This is the button "Crop".
  xdotool mousemove 135 150 click 1
  paste_command --crop
  rdvdec -q card-cropped.rdv --frames 7 -o crop.png
  assert_same_output rgb crop.png --and card_frame 7 crop=51:26:60:50
  xdotool key u 0 mousemove 100 60
  await_frame 7
  quit_player
}

@test "a rectangle counts stored pixels in a turned picture, and grows to whole samples" {
  ff -i card.mkv -t 1 -pix_fmt yuv420p -c:v ffv1 flat.mov
  copy_with_rotation 180 flat.mov turned.mov
  rdvenc -q turned.mov
  start_player turned.rdv --paused
  await_title "frame 0 "
  xdotool mousemove 11 21 keydown shift mousedown 1 mousemove 50 60 mouseup 1 keyup shift key c
  paste_command "--crop 42x42+268+178 "
  quit_player
}

@test "any name of a file survives the shell" {
  rdvenc -q card.rdv --to 1 -o short.rdv
  # shellcheck disable=SC2016 # The shell must not expand this.
  for name in '-a b'\''c"$(touch hit)%d!é' $'new\nline\e[1m\\x41\'\xff'; do
    cp short.rdv "./$name.rdv"
    start_player --paused -- "$name.rdv"
    press_at_frame 0 O
    xdotool key x
    paste_command --cut
    assert_equal "$(clipboard | LC_ALL=C tr -cd '[:cntrl:]' | wc -c)" 0
    rdvdec -q "./$name-cut.rdv" --frames 0 -o first.png -f
    assert_same_output rgb first.png --and card_frame 1
    quit_player
  done
}

@test "a pipe has no command to copy" {
  echo untouched | xclip -selection clipboard >/dev/null 2>&1 3>&-
  mkfifo pipe
  cat card.rdv >pipe 3>&- &
  start_player pipe --paused
  press_at_frame 0 I
  xdotool key y period
  await_title "frame 1 "
  assert_equal "$(clipboard)" untouched
  quit_player
}

@test "a live stream says how far behind it is, and its token is never copied" {
  echo untouched | xclip -selection clipboard >/dev/null 2>&1 3>&-
  rdvrec -o live.rdv --serve 0 2>log 3>&- &
  recorder=$!
  await grep tcp:// log
  start_player "$(grep -o 'tcp://127\.0\.0\.1:.*' log)"
  await_title '^\[live\]'
  xdotool key space
  await_title '^\[0:0[1-9] behind\].* frame '
  xdotool key I y End
  await_title '^\[live\]'
  assert_equal "$(clipboard)" untouched
  kill "$recorder"
  await_title '^127'
  quit_player
}
