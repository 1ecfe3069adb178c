# shellcheck shell=bash
# Starts Wayland desktops, shows known pictures on them, and compares recordings with those pictures.

# The desktop and the recorder write files as they end, so Bats must not remove the test's folder before that.
teardown() {
  local pids
  mapfile -t pids < <(jobs -p)
  ((${#pids[@]} > 0)) || return 0
  kill -CONT "${pids[@]}" 2>/dev/null || true
  leave_workspace
  wait "${pids[@]}" 2>/dev/null || true
}

skip_unless_built() { # BACK_END
  [[ $(rdvrec --version) == *"screen capture:"*" $1"* ]] || skip "the $1 back end is not built"
}

# Writes NAME.raw, with bgr0 pixels of which no two neighbours are equal. With a box, that part is white.
make_picture() { # NAME WIDTH HEIGHT [X Y W H]
  perl -e '($width, $height, $left, $top, $w, $h) = @ARGV;
    for $y (0 .. $height - 1) {
      $row = pack "V*", map { ($_ * 7 + $y * 3) % 256 << 16 | $y % 256 << 8 | $_ % 256 } 0 .. $width - 1;
      substr($row, 4 * $left, 4 * $w) = "\xff\xff\xff\0" x $w if $y >= $top && $y < $top + $h;
      print $row }' "${@:2}" >picture.part
  mv picture.part "$1.raw" # The compositor may still be reading an older file of that name.
}

# Opens the window in which `show` shows pictures. Its process is $viewer.
open_window() { # [fullscreen]
  mkfifo pictures
  exec {pictures}<>pictures
  wayland_picture "$@" <&"$pictures" 3>&- &
  # shellcheck disable=SC2034 # The tests use it.
  viewer=$!
}

# Makes a picture and shows it. With a box, only that is reported as changed.
show() { # NAME WIDTH HEIGHT SCALE [X Y W H]
  local box=${*:5}
  make_picture "${@:1:3}" "${@:5}"
  echo "$1.raw $2 $3 $4 ${box:-0 0 $2 $3}" >&"$pictures"
}

# Prints a part of a picture as bgr0.
crop() { # NAME WxH W:H:X:Y
  ff -f rawvideo -pixel_format bgr0 -video_size "$2" -i "$1.raw" -vf "crop=$3" -f rawvideo -
}

# Prints the newest frame of "a.rdv" as it is stored.
last_frame_bytes() {
  local count
  count=$(frame_count) && decode_so_far -q a.rdv --frames $((count - 1)) --format raw -o -
}

last_frame_is() { last_frame_bytes | cmp - "$1.raw"; } # NAME

# Succeeds if a new recording with these arguments ends in that picture.
records() { # NAME [RDVREC_ARGUMENT...]
  rdvrec -qf -o a.rdv --duration 1ms "${@:2}" && last_frame_is "$1"
}

# Does the same, but leaves "a.rdv" alone.
screen_shows() { # NAME [RDVREC_ARGUMENT...]
  rdvrec -q -o - --duration 1ms "${@:2}" | stored_frames - -q | cmp - "$1.raw"
}

# Changes the screen twice while the recorder of the picture "first" is paused, and expects only the outcome in its file.
assert_pause_hides_changes() { # WIDTH HEIGHT [RDVREC_ARGUMENT...]
  rdvrec --pause
  show hidden "$1" "$2" 1 0 50 100 10
  await screen_shows hidden "${@:3}"
  show current "$1" "$2" 1 0 40 200 30
  await screen_shows current "${@:3}"
  sleep 0.3
  local resumed=$EPOCHREALTIME changed
  rdvrec --resume
  await last_frame_is current
  # A frame from right after the pause could be a late one from within it.
  changed=$(decode_so_far -q --timestamps --changed a.rdv | jq -rs 'last.wall_clock')
  jq -ne "$(date -d "$changed" +%s.%N) > $resumed + 0.15"
  stored_hashes_so_far | cut -d' ' -f2 | uniq | tail -n 2 >hashes
  assert_equal "$(<hashes)" "$(md5sum first.raw current.raw | cut -d' ' -f1)"
}

stored_hashes_so_far() { decode_so_far -q --framemd5 a.rdv | hashes; }

# Gives the test a session bus, and folders of its own for all that a desktop keeps.
start_session_bus() {
  HOME=$(mktemp -dp "$BATS_TEST_TMPDIR")
  export HOME XDG_RUNTIME_DIR=$HOME XDG_STATE_HOME=$HOME/state DBUS_SESSION_BUS_ADDRESS=unix:path=$HOME/bus
  export DBUS_SYSTEM_BUS_ADDRESS=unix:path=$HOME/no-system-bus
  unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME PIPEWIRE_REMOTE PIPEWIRE_RUNTIME_DIR PULSE_SERVER
  # This bus knows no services, so it starts nothing that would outlive the test.
  cat >"$HOME/bus.conf" <<END
<busconfig>
  <type>session</type>
  <listen>$DBUS_SESSION_BUS_ADDRESS</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>
END
  start_service dbus-daemon --config-file="$HOME/bus.conf"
  await test -S "$HOME/bus"
}

start_service() { # COMMAND...
  "$@" >"$HOME/${1##*/}.log" 2>&1 3>&- &
}

is_on_bus() { # NAME
  dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner "string:$1"
}

# Starts PipeWire, whose process is $pipewire. Its session manager only links streams, and opens no device.
start_pipewire() {
  local only_policy=(--profile policy)
  if [[ -f /usr/share/wireplumber/policy.conf ]]; then only_policy=(--config-file policy.conf); fi # before version 0.5
  start_service pipewire
  # shellcheck disable=SC2034 # The tests use it.
  pipewire=$!
  await test -S "$XDG_RUNTIME_DIR/pipewire-0"
  start_service wireplumber "${only_policy[@]}"
}

# Starts GNOME's compositor, whose process is $mutter, and its portal.
start_gnome() { # WxH [PROGRAM_IN_PLACE_OF_THE_DIALOG]
  start_session_bus
  export XDG_CURRENT_DESKTOP=GNOME XDG_SESSION_TYPE=wayland GSETTINGS_BACKEND=memory GSK_RENDERER=cairo GTK_A11Y=none
  start_pipewire
  start_service mutter --headless --wayland --no-x11 --virtual-monitor "$1" --wayland-display wayland-0
  # shellcheck disable=SC2034 # The tests use it.
  mutter=$!
  export WAYLAND_DISPLAY=wayland-0
  start_service /usr/libexec/xdg-permission-store
  await is_on_bus org.gnome.Mutter.ScreenCast
  await test -S "$XDG_RUNTIME_DIR/wayland-0"
  start_service "${2:-/usr/libexec/xdg-desktop-portal-gnome}"
  await is_on_bus org.freedesktop.impl.portal.PermissionStore
  await is_on_bus org.freedesktop.impl.portal.desktop.gnome
  start_service /usr/libexec/xdg-desktop-portal
  await is_on_bus org.freedesktop.portal.Desktop
}
