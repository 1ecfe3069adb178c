# shellcheck shell=bash
# Starts the private servers that the recorder and the player need. They end with the test.

# Starts an X server, whose process is $xvfb.
start_display() { # WxHxDEPTH [XVFB_OPTION...]
  local number=$BATS_TEST_TMPDIR/display
  rm -f "$number"
  Xvfb -displayfd 9 -noreset -nolisten tcp -screen 0 "$@" 9>"$number" >/dev/null 2>&1 3>&- &
  # shellcheck disable=SC2034 # The tests use it.
  xvfb=$!
  await test -s "$number"
  DISPLAY=:$(<"$number")
  export DISPLAY
}

# Prints the pixels of the X screen.
screen_pixels() { # [FFMPEG_OPTION...]
  ff -f x11grab -draw_mouse 0 -probesize 32 -i "$DISPLAY" -frames:v 1 -f rawvideo -pix_fmt rgb24 "$@" -
}

has_sound_source() { [[ $(pactl list short sources) == *"$1"* ]]; }

# Starts a sound server with the sinks "t" and "u", whose process is $pulse.
start_sound_server() {
  HOME=$(mktemp -dp "$BATS_TEST_TMPDIR")
  export HOME PULSE_SERVER=unix:$HOME/pulse-socket XDG_RUNTIME_DIR=$HOME
  pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no \
    -L "module-native-protocol-unix socket=$HOME/pulse-socket auth-anonymous=1" \
    -L "module-null-sink sink_name=t rate=48000 norewinds=1" \
    -L "module-null-sink sink_name=u rate=48000 norewinds=1" 2>/dev/null 3>&- &
  # shellcheck disable=SC2034 # The tests use it.
  pulse=$!
  await has_sound_source u.monitor
}

# Starts sway without a screen. Its process is $sway.
start_compositor() {
  local user=()
  mkdir -m 700 run
  export WAYLAND_DISPLAY=$PWD/run/wayland-1 SWAYSOCK=$PWD/run/sway
  printf 'output HEADLESS-1 resolution 320x200\nxwayland disable\ndefault_border none\n' >conf
  if ((EUID == 0)); then # sway refuses to run as root
    chmod a+x "$BATS_RUN_TMPDIR"
    chown nobody run
    user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  fi
  XDG_RUNTIME_DIR=$PWD/run WAYLAND_DISPLAY='' WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 \
    "${user[@]}" sway -c conf >/dev/null 2>&1 3>&- &
  # shellcheck disable=SC2034 # The tests use it.
  sway=$!
  await grim -
}
