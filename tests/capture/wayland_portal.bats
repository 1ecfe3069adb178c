#!/usr/bin/env bats
# The recorder under GNOME's compositor, through the real ScreenCast portal and PipeWire.

load ../shell/workspace
load recorder
load wayland

setup() {
  enter_workspace
  skip_unless_built portal
}

user() { "$BATS_TEST_DIRNAME/gnome-user" "$@"; }

# Works out where the dialog's buttons are on a monitor of this size.
place_dialog() { # WIDTH HEIGHT
  monitor_row=($(($1 / 2)) $(($2 / 2 + 26)))
  share_button=($(($1 / 2 + 212)) $(($2 / 2 - 127)))
  cancel_button=($(($1 / 2 - 210)) $(($2 / 2 - 127)))
}

# Starts the desktop with the picture "first".
start_desktop() {
  start_gnome 800x600
  place_dialog 800 600
  open_window fullscreen
  show first 800 600 1
}

# Nothing shows when the dialog is ready, so these click until it has been answered.
shared() { test -s a.rdv || { user click "${monitor_row[@]}" click "${share_button[@]}" && false; }; }
refused() { ! kill -0 "$1" || { user click "${cancel_button[@]}" && false; }; }
shared_again() { [[ $(decode_so_far --info a.rdv) == *"$1"* ]] || { user click "${share_button[@]}" && false; }; }

# Does what start_recording does, with a user who shares the monitor.
start_sharing() { # [RDVREC_ARGUMENT...]
  rm -f a.rdv
  rdvrec -o a.rdv "$@" 2>log 3>&- &
  recorder=$!
  await shared
}

last_frame_is_not() { last_frame_bytes >seen.raw && ! cmp seen.raw "$1.raw"; }

only_the_top_differs_from() { # NAME
  last_frame_bytes >seen.raw && ! cmp seen.raw "$1.raw" && cmp --ignore-initial=$((100 * 1600 * 4)) seen.raw "$1.raw"
}

@test "a shared monitor is recorded exactly, until the compositor goes away" {
  start_desktop
  start_sharing --no-cursor --fps 10
  await last_frame_is first
  show second 800 600 1 70 130 100 9
  await last_frame_is second

  # The compositor holds back frames that come faster than the recording needs, but the last one must arrive.
  for _ in {1..6}; do
    echo "second.raw 800 600 1 0 0 800 600" >&"${pictures:?}"
    sleep 0.01
  done
  echo "first.raw 800 600 1 0 0 800 600" >&"${pictures:?}"
  await last_frame_is first

  # More frames come during the stop than the stream has buffers for.
  kill -STOP "${recorder:?}"
  local row
  for row in {1..8}; do
    show "moved$row" 800 600 1 0 0 800 "$row"
    sleep 0.1
  done
  kill -CONT "$recorder"
  await last_frame_is moved8

  kill "${mutter:?}"
  assert_job_exits 1 "$recorder"
  grep "the compositor has gone away, so the recording ended early" log
  assert_recording '.frames > 2'
  assert [ ! -e "$XDG_STATE_HOME/rdv" ]
}

@test "a remembered choice needs no dialog, and any other recording asks" {
  start_desktop
  start_sharing --remember --no-cursor
  await last_frame_is first
  assert_equal "$(stat -c %a "$XDG_STATE_HOME/rdv" "$XDG_STATE_HOME/rdv/portal-token" | paste -sd' ')" "700 600"
  run -1 grep -F "$(<"$XDG_STATE_HOME/rdv/portal-token")" log a.rdv
  crop first 800x600 101:50:7:300 >part.raw
  screen_shows part --remember --no-cursor --region 101x50+7+300
  assert_pause_hides_changes 800 600 --remember --no-cursor
  show first 800 600 1

  rdvrec -o b.rdv --remember --select 2>refusal 3>&- &
  local asking=$!
  await refused "$asking"
  assert_job_exits 1 "$asking"
  grep "screen sharing was refused in the desktop's dialog" refusal
  await last_frame_is first

  # The first recording shows when the next dialog is open.
  dbus-monitor "interface=org.freedesktop.impl.portal.Request,member=Close" >requests 3>&- &
  await grep NameLost requests
  rdvrec -o b.rdv 3>&- &
  asking=$!
  await last_frame_is_not first
  kill -INT "$asking"
  assert_job_exits 130 "$asking"
  await grep member=Close requests
  refute_contains "$(files)" b.rdv
}

@test "the cursor is drawn on request, and the recording follows a monitor that is turned and scaled" {
  start_gnome 1600x1200
  place_dialog 1600 1200
  start_sharing --remember --fps 10
  "$BATS_TEST_DIRNAME/gnome-user" move 30 40 stay 3>&- &
  rdvrec -q -o - --remember --no-cursor --duration 1ms | stored_frames - -q >empty.raw
  await only_the_top_differs_from empty
  finish_recording

  start_recording --remember --no-cursor --fps 10
  user monitor 2 1
  open_window fullscreen
  show tall 1200 1600 2
  await last_frame_is tall
  finish_recording
}

@test "without a remembered choice a changed monitor is asked for again, and losing PipeWire is an error" {
  start_gnome 800x600
  place_dialog 800 600
  start_sharing --no-cursor
  user monitor 1 1
  place_dialog 600 800
  await grep "the desktop asks again" log
  await shared_again 600x800
  kill -KILL "${pipewire:?}"
  assert_job_exits 1 "$recorder"
  grep "PipeWire has gone away" log
  assert_recording '.frames > 1'
}

@test "a window is recorded at each of its sizes, until it closes" {
  start_gnome 800x600 "$BATS_TEST_DIRNAME/window-chooser"
  open_window
  show small 201 100 1
  await screen_shows small
  start_recording
  show large 300 250 1
  await last_frame_is large
  kill "${viewer:?}"
  assert_job_exits 0 "$recorder"
  grep "the window has closed" log
  assert_recording '.frames > 1'
}

@test "without a portal, or with a flag that it cannot follow, the error says what to do" {
  start_session_bus
  fails 1 "install xdg-desktop-portal" rdvrec -o a.rdv --backend portal
  fails 1 "leave --monitor out" rdvrec -o a.rdv --backend portal --monitor 0
  fails 2 "auto, x11, portal or wlroots" rdvrec --backend gnome
  run -0 rdvrec --backend portal --list
  assert_output --partial "the desktop's dialog offers"
  assert_equal "$(files)" clip.raw
}
