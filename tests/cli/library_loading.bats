#!/usr/bin/env bats
# Which of FFmpeg's libraries a command loads. Loading them all would take most of a short command's time.

load ../shell/workspace

# Expects the command to load just these of the "libav" libraries, named in order as in "codec util". The dynamic
# loader's logs stay behind as "trace.*".
assert_loads() { # LIBRARIES COMMAND...
  rm -f trace.*
  LD_DEBUG=files LD_DEBUG_OUTPUT=trace "${@:2}" >/dev/null
  grep -ohP 'file=libav\K(codec|device|filter|format|util)\b' trace.* | sort -u >loaded
  assert_prints "$1" paste -sd' ' loaded
}

@test "work on .rdv files needs only libavutil" {
  make_talk
  rdvenc talk.mkv
  assert_loads util rdvdec --verify talk.rdv
  assert_loads util rdvdec --info talk.rdv
  assert_loads util rdvdec --timestamps talk.rdv
  assert_loads util rdvdec --framemd5 talk.rdv
  assert_loads util rdvenc talk.rdv --from 1 --no-audio -o cut.rdv
  assert_loads util rdvenc talk.rdv -c rle -o rle.rdv
  assert_loads util rdvenc --join --no-audio cut.rdv talk.rdv -o both.rdv
}

@test "recording without sound needs only libavutil" {
  start_display 64x48x24
  assert_loads util rdvrec -o a.rdv --duration 0.2
  run -1 grep libpulse trace.*
}

@test "filters are loaded only for a conversion" {
  make_talk
  assert_loads "codec format util" rdvenc talk.mkv
  assert_loads "codec format util" rdvdec talk.rdv -o exact.mkv
  assert_loads "codec filter format util" rdvdec talk.rdv -o gray.mkv --pix-fmt gray
}

# Puts an empty file in the library's place, and expects the command to fail and to name that file.
assert_names_broken_library() { # LIBRARY COMMAND...
  local file
  file=broken/$(ldd "$(command -v ffmpeg)" | grep -oP "^\\s*\\K$1\\S+")
  touch "$file"
  fails 1 "$file: file too short" env LD_LIBRARY_PATH=broken "${@:2}"
  rm "$file"
}

@test "a library that cannot be loaded is named, and nothing is written" {
  make_talk
  rdvenc talk.mkv
  mkdir broken
  assert_names_broken_library libavformat rdvenc talk.mkv -o b.rdv
  assert_names_broken_library libavformat rdvdec talk.rdv -o b.mkv
  assert_names_broken_library libavformat rdvdec talk.rdv --verify --against talk.mkv
  assert_names_broken_library libavfilter rdvdec talk.rdv -o b.mp4
  assert_prints "clip.raw talk.mkv talk.rdv" files
}
