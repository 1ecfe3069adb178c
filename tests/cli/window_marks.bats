#!/usr/bin/env bats
# Marks, chapters, clicks and keys in rdvplay's real window.

load ../shell/workspace
load window

# Makes "marked.rdv", with marks on the frames 10, 33 and 80, and a chapter that starts with frame 50.
make_marked() {
  chapter_metadata 10000:20000:Pay >chapters
  ff -i card.mkv -i chapters -map_chapters 1 -c copy chapter.mkv
  rdvenc -q chapter.mkv --keyint 8
  printf 'mark %s\n' "10 one" "33 two" "33 also two" "80 three" | annotate chapter.rdv marked.rdv
}

# Makes "input.rdv", which is black. The left button is held at 100, 60 from 2 s to 5 s, and a key is typed at 12 s.
make_input() { # [ROTATION]
  ff -f lavfi -i color=black:s=320x240:r=5:d=20 -c:v png flat.mov
  copy_with_rotation "${1:-0}" flat.mov black.mov
  rdvenc -q black.mov --keyint 1
  printf '%s\n' "button_down 2000 100 60" "button_up 5000 100 60" "key_down 12000 30 a a" "key_up 12100 30 a" |
    annotate black.rdv input.rdv
  head -c $((320 * 240 * 3)) /dev/zero >black
}

# Succeeds if the middle of the pixels that have the colour of the left button's ring is within a pixel of that place.
ring_is_at() { # X Y
  screen_pixels | perl -0777 -sne '
    while (/\xff\xd6\x00/g) { next if $-[0] % 3; $n++; $sx += $-[0] / 3 % 320; $sy += int($-[0] / 960) }
    exit !($n > 50 && abs($sx / $n - $x) <= 1 && abs($sy / $n - $y) <= 1)' -- -x="$1" -y="$2"
}

click_row() { xdotool mousemove 150 $((19 + 22 * $1)) click 1; } # ROW, counted from 1

# The player must have read the whole recording.
walk_through_marks() {
  for frame in 10 33 50 80; do
    xdotool key Next
    await_title "frame $frame "
  done
  xdotool key Next Prior Prior
  await_frame 33
}

@test "keys jump between marks and chapters" {
  make_marked
  start_player marked.rdv --paused
  await_frame 0
  walk_through_marks
  xdotool key period Prior
  await_title "frame 33 "
  quit_player
}

@test "a pipe has its marks" {
  make_marked
  mkfifo pipe
  cat marked.rdv >pipe 3>&- &
  start_player pipe --paused
  await_title "frame 0 .* / 0:20.000"
  walk_through_marks
  quit_player
}

@test "a growing file gains marks" {
  make_marked
  part=$(($(file_size marked.rdv) / 5))
  head -c "$part" marked.rdv >growing.rdv
  start_player growing.rdv --paused
  await_frame 0
  xdotool key b
  await_other_than_frame 0
  tail -c +$((part + 1)) marked.rdv >>growing.rdv
  await_title "frame 0 .* / 0:20.000"
  click_row 5
  await_title "frame 80 "
  quit_player
}

@test "the list can be clicked and scrolled, and costs no work in a pause" {
  seq 0 3 99 | sed 's/.*/mark & step &/' | annotate card.rdv marked.rdv
  start_player marked.rdv --paused
  await_frame 0
  xdotool key b
  await_other_than_frame 0
  click_row 3
  await_title "frame 6 "
  xdotool click 5 click 5
  click_row 2
  await_title "frame 21 "
  assert_player_sleeps
  xdotool key Escape
  await_frame 21
  quit_player
}

@test "a click near a tick goes to the marked frame" {
  make_marked
  start_player marked.rdv --paused
  await_frame 0
  # Frame 33 starts at the column 109.
  xdotool mousemove 106 220 click 1
  await_title "frame 33 "
  xdotool mousemove 101 220 click 1
  await_title "frame 30 "
  quit_player
}

# Leaves the screen in the file, while the list shows one mark with that text.
list_with() { # TEXT FILE
  printf 'mark 50 %b\n' "$1" | annotate card.rdv marked.rdv
  start_player marked.rdv --paused
  await_frame 0
  xdotool key b
  await_other_than_frame 0
  screen_pixels >"$2"
  quit_player
}

@test "a mark's text is only text" {
  # Whatever follows the signs that a toolkit might interpret still shows, and so do letters beyond ASCII.
  list_with '##%s%n<b>\t\xff \xd0\x96' first
  list_with '##%s%n<b>\t\xff \xd0\xaf' second
  run -1 cmp first second
  list_with '##%s%n<b>\\x09\\xff \xd0\x96' escaped
  cmp first escaped
}

@test "clicks and keys show only when asked for, at their place and time" {
  make_input
  start_player input.rdv --from 4 --paused
  await_title "frame 20 "
  screen_equals black
  xdotool key k
  await ring_is_at 100 60
  xdotool mousemove 60 40 click 4
  await ring_is_at 141 81
  xdotool mousedown 1 mousemove 40 30 mouseup 1
  await ring_is_at 121 71
  xdotool key 0 Right
  await screen_equals black
  xdotool key Left
  await ring_is_at 100 60
  quit_player

  start_player input.rdv --from 13 --paused --show-input
  await_title "frame 65 "
  await screen_differs_from black
  assert_player_sleeps
  xdotool key k
  await screen_equals black
  quit_player
}

@test "clicks turn with the picture, and appear while it stands still" {
  make_input 180
  start_player input.rdv --from 1.8 --speed 0.1 --show-input
  await ring_is_at 219 179
  quit_player
}

@test "the marks and clicks of a real recording show" {
  rdvrec -q -o real.rdv --input all 3>&- &
  recorder=$!
  await test -s real.rdv
  xdotool mousemove 200 100 mousedown 1
  await bash -c 'rdvdec --events real.rdv | grep button_down'
  rdvrec --mark pressed --stop
  wait "$recorder"
  xdotool mouseup 1
  start_player real.rdv --paused --show-input
  await_title "frame 0 "
  xdotool key Next
  await_title "frame $(rdvdec -q --events real.rdv | jq 'select(.type == "mark").frame') "
  await ring_is_at 200 100
  quit_player
}
