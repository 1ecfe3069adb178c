# shellcheck shell=bash
# What the tests of rdvplay's window share.

# Makes "card.rdv", which has 100 different frames in 20 s, and a screen of the same size.
setup() {
  enter_workspace
  ff -f lavfi -i testsrc2=s=320x240:r=5:d=20,format=bgr0 -c:v ffv1 card.mkv
  rdvenc -q card.mkv --keyint 8
  start_display 320x240x24
}

# Prints the pixels of a frame of the card.
card_frame() { # NUMBER [FILTERS]
  ff -i card.mkv -vf "select=eq(n\\,$1)${2:+,$2}" -frames:v 1 -f rawvideo -pix_fmt rgb24 -
}

# These two leave the screen's pixels in "seen". Both fail if the screen cannot be read.
screen_equals() { screen_pixels >seen && test -s seen && cmp seen "$1"; }
screen_differs_from() { screen_pixels >seen && test -s seen && ! cmp seen "$1"; }

# Waits until the screen shows exactly that frame, whose pixels it leaves in "frame-NUMBER".
await_frame() { # NUMBER [FILTERS]
  card_frame "$@" >"frame-$1"
  await screen_equals "frame-$1"
}

# Waits until the screen shows anything but that frame alone.
await_other_than_frame() { # NUMBER
  card_frame "$1" >"frame-$1"
  await screen_differs_from "frame-$1"
}

await_title() { await xdotool search --name "$1"; }

active_window_is() { # WORDS_OF_TITLE
  [[ $(xdotool getactivewindow getwindowname) == *"$1"* ]]
}

start_window_manager() {
  openbox >/dev/null 2>&1 3>&- &
  await xdotool get_num_desktops
}

# Starts rdvplay as $player, and waits for its window.
start_player() { # RDVPLAY_ARGUMENT...
  rdvplay -q "$@" 3>&- &
  player=$!
  await_title " - rdvplay"
  sleep 0.1 # The player ignores the pointer for a moment after its window has opened.
}

quit_player() {
  xdotool key q
  wait "$player"
}

context_switches() { awk '/ctxt_switches/ {sum += $2} END {print sum}' "/proc/$player/task/"*/status; }

# Lets the player settle, and expects its threads to wake fewer than ten times in the next second.
assert_player_sleeps() {
  local before after
  sleep 1.5
  before=$(context_switches)
  sleep 1
  after=$(context_switches)
  assert test $((after - before)) -lt 10
}
