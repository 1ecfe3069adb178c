#!/usr/bin/env bats
# The GStreamer plugin in other people's programs. The Python files of this folder drive playbin and OpenCV.

load ../shell/workspace

setup() {
  enter_workspace
  if is_sanitized; then skip "a sanitized plugin cannot be loaded into other programs"; fi
  export GST_PLUGIN_PATH=$RDV_BUILD/gstreamer GST_REGISTRY=$RDV_BUILD/tests/gstreamer/registry.bin
  export G_DEBUG=fatal-criticals no_proxy=127.0.0.1 PYTHONDONTWRITEBYTECODE=1
}

# Debian's own Python has the modules gi and cv2.
python_tests() { PYTHONPATH=$BATS_TEST_DIRNAME /usr/bin/python3 -m unittest "$1"; }

@test "playbin gives exact pictures" {
  python_tests pictures_test
}

@test "playbin seeks exactly" {
  python_tests seeking_test
}

@test "playbin plays sound, subtitles and chapters" {
  python_tests sound_test
}

@test "pipes, damage and changes of state do no harm" {
  python_tests robustness_test
}

@test "OpenCV reads, counts and seeks" {
  python_tests opencv_test
}

@test "the plugin exports only its entry points, and neither it nor the tools need the other's libraries" {
  run -0 nm -D --defined-only --format=just-symbols "$GST_PLUGIN_PATH/libgstrdv.so"
  assert_output $'gst_plugin_rdv_get_desc\ngst_plugin_rdv_register'
  readelf -d "$GST_PLUGIN_PATH/libgstrdv.so" | grep NEEDED >needed
  run -1 grep -E 'libav|libsw|cuda|X11|xcb|librdv' needed
  readelf -d "$RDV_BUILD"/bin/rdv* | grep NEEDED >needed
  run -1 grep libgst needed
}

@test "playbin and the examples of the manual find an installation in the home folder by themselves" {
  cmake --install "$RDV_BUILD" --prefix "$PWD/.local" >/dev/null
  make_talk
  rdvenc talk.mkv -o demo.rdv
  unset GST_PLUGIN_PATH XDG_DATA_HOME
  export GST_REGISTRY=$PWD/registry.bin HOME=$PWD PATH=$PWD/.local/bin:/usr/bin:/bin
  run -0 gst-inspect-1.0 rdv
  assert_line --regexp "^ +Filename +$PWD/.local/"
  assert_line --regexp '^ +License +unknown$'

  gst-launch-1.0 -q playbin uri="file://$PWD/demo.rdv" flags=video+audio+native-video \
    video-sink='filesink location=played.nv12' audio-sink='filesink location=played.pcm'
  assert_same_output cat played.nv12 --and rgb talk.mkv nv12
  assert_same_output cat played.pcm --and ff -i talk.mkv -f s16le -

  run -0 examples docs/gstreamer.md
  assert_output --partial "Duration: 0:00:03.0"
  assert_output --partial "30.0 (48, 64, 3)"
  assert_same_output cat frames.nv12 --and rgb talk.mkv nv12
  assert_equal "$(probe stream=width,height thumbnail.png)" 32,24
}

@test "an installation with the default prefix is linked into the folder that GStreamer searches" {
  local link
  link=root$(pkg-config --variable pluginsdir gstreamer-1.0)/libgstrdv.so
  DESTDIR=$PWD/root cmake --install "$RDV_BUILD/bindings/gstreamer" --prefix /usr/local >/dev/null
  assert_equal "$(realpath -e "$link")" "$(find "$PWD/root/usr/local" -name libgstrdv.so)"

  rm "$link"
  echo packaged >"$link"
  DESTDIR=$PWD/root cmake --install "$RDV_BUILD/bindings/gstreamer" --prefix /usr/local >/dev/null
  assert_equal "$(<"$link")" packaged
}
