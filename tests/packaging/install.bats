#!/usr/bin/env bats
# What "cmake --install" puts into a folder, and what the Debian package holds.

load ../shell/workspace

setup() {
  enter_workspace
  if is_sanitized; then skip "a sanitized librdv cannot be loaded into other programs"; fi
}

# Installs into a folder, renames that to "usr", and takes the build folder off the PATH.
install_and_move() {
  local cmake
  cmake=$(command -v cmake)
  cmake --install "$RDV_BUILD" --prefix "$PWD/first" >/dev/null
  mv first usr
  PATH=$PWD/usr/bin:/usr/bin:/bin:${cmake%/*}
}

@test "the tools run from any prefix" {
  install_and_move
  rdvenc clip.raw "${RAW[@]}" --verify
  rdvplay --headless --screenshot shot.png clip.rdv
  rdvbench clip.rdv -c rle --seconds 1ms --device cpu
  rdvrec --gl -o a.rdv -- "$RDV_BUILD/tests/egl_program" gl 3 40 30 >drawn
  assert_same_output rdvdec a.rdv --frames :3 --pix-fmt rgb24 --format raw -o - --and cat drawn
}

@test "the library is found by pkg-config and by CMake" {
  install_and_move
  local description flags
  description=$(find "$PWD/usr" -name rdv.pc)
  PKG_CONFIG_PATH=${description%/*} pkg-config --cflags --libs rdv >found
  read -ra flags <found
  cc usr/share/doc/rdv/examples/write_frames.c "${flags[@]}" -Wl,-rpath,"${description%/*/*}" -o write_frames

  cmake -S "$BATS_TEST_DIRNAME/consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$PWD/usr"
  cmake --build consumer

  ./write_frames a.rdv
  consumer/read_frame a.rdv 3 >frame.ppm
  assert_equal "$(sed -n 2p frame.ppm)" "320 240"
}

@test "every flag is in the man page and in the completion" {
  install_and_move
  local tool flag count=0
  for tool in rdvenc rdvdec rdvplay rdvrec rdvbench; do
    # shellcheck source=/dev/null # The tool has generated it.
    source "usr/share/bash-completion/completions/$tool"
    "_$tool" "$tool" -- "$tool"
    "$tool" --help | grep -oP '^  (-., )?\K--[a-z0-9-]+' >flags
    while read -r flag; do
      grep -qF -- "${flag//-/\\-}" "usr/share/man/man1/$tool.1" || fail "the man page of $tool lacks $flag"
      assert_contains " ${COMPREPLY[*]} " " $flag "
      count=$((count + 1))
    done <flags
  done
  assert [ "$count" -gt 80 ]

  _rdvenc rdvenc d -c
  assert_equal "${COMPREPLY[*]}" "dpcm-gr diff-index"
  _rdvenc rdvenc a -c
  assert_equal "${COMPREPLY[*]}" archive
}

@test "the Debian package has every part" {
  command -v dpkg-shlibdeps || skip "needs Debian's tools"
  cpack --config "$RDV_BUILD/CPackConfig.cmake" -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip -B .

  run -0 dpkg-deb -f rdv_*.deb Depends
  assert_output --partial libavcodec
  assert_output --partial libpulse0
  assert_output --partial libxcb-damage0
  refute_output --partial cuda

  # These libraries are loaded by name, so no tool has checked that their packages exist.
  local library package
  for library in libpulse libswscale; do
    package=$(grep -oP "${library}[^, ]*" <<<"$output")
    xargs dpkg -s <<<"$package"
  done

  run -0 dpkg-deb -c rdv_*.deb
  assert_output --partial usr/bin/rdvrec
  assert_output --partial rdv/gl-hook.so
  assert_output --partial usr/include/rdv.h
  assert_output --partial man1/rdvplay.1
  assert_output --partial rdvplay.desktop
  assert_output --partial mime/packages/rdv.xml
  assert_output --partial usr/bin/rdv-thumbnailer
  assert_output --partial usr/share/thumbnailers/rdv.thumbnailer
  if [[ -d $RDV_BUILD/share/rdv/web ]]; then assert_output --partial usr/share/rdv/web/rdv.html; fi

  dpkg-deb -x rdv_*.deb root
  root/usr/bin/rdvenc clip.raw "${RAW[@]}"
  root/usr/bin/rdv-thumbnailer clip.rdv thumbnail.png 32
  assert_equal "$(probe stream=width,height thumbnail.png)" 32,24
  if [[ -e $RDV_BUILD/gstreamer/libgstrdv.so ]]; then
    local plugins
    plugins=$(pkg-config --variable pluginsdir gstreamer-1.0)
    GST_PLUGIN_SYSTEM_PATH=$PWD/root$plugins GST_REGISTRY=$PWD/registry.bin \
      gst-launch-1.0 -q --gst-plugin-load="$plugins/libgstcoreelements.so" \
      filesrc location=clip.rdv ! rdvdemux ! filesink location=played.raw
    cmp played.raw clip.raw
  fi
}
