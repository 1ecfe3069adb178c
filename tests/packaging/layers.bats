#!/usr/bin/env bats
# The folders use only what cmake/layers.cmake allows, and the build is what enforces that.

load ../shell/workspace

# Preprocesses a file that includes the header, with the include path that the build gives to the source file.
can_include() { # SOURCE HEADER
  local folders
  jq -er --arg file "$RDV_SOURCES/$1" '.[] | select(.file == $file) | .command' "$RDV_BUILD/compile_commands.json" |
    grep -oE -- ' -I[^ ]+' >include-path
  read -rd '' -a folders <include-path || true
  echo "#if !__has_include(\"$2\")"$'\n#error\n#endif' | c++ -E -x c++ "${folders[@]}" - >/dev/null 2>&1
}

@test "a folder finds the headers of the folders below it, and no others" {
  can_include stream/stream_decoder.cpp codec/codec.h
  run -1 can_include stream/stream_decoder.cpp platform/memory.h
  can_include api/reader.cpp stream/stream_decoder.h
  run -1 can_include api/reader.cpp pipeline/context.h
  can_include player/player.cpp pipeline/context.h
  run -1 can_include player/player.cpp jobs/encode.h
  run -1 can_include player/player.cpp capture/screen.h
}

@test "only the container includes its own internal headers" {
  cd "$RDV_SOURCES"
  grep -rlE '#include "container/(format|parse)/' --include='*.h' --include='*.cpp' --exclude-dir='build*' . |
    cut -d/ -f2 | sort -u | paste -sd' ' >"$BATS_TEST_TMPDIR/users"
  assert_equal "$(<"$BATS_TEST_TMPDIR/users")" "container tests"
}

# The linker would silently use the inline functions of one such class for the other.
@test "no two headers define a class of the same name" {
  cd "$RDV_SOURCES"
  find . -path './build*' -prune -o \( -name '*.h' -o -name '*.cuh' \) -exec awk '
    /^namespace .* \{$/ { space = $2 }
    /^(class|struct|enum class) [A-Za-z0-9]+ .*\{/ { print space "::" ($1 == "enum" ? $3 : $2) }' {} + |
    sort >"$BATS_TEST_TMPDIR/classes"
  grep -x rdv::StreamDecoder "$BATS_TEST_TMPDIR/classes"
  assert_silent uniq -d "$BATS_TEST_TMPDIR/classes"
}

@test "no message below the command line names a flag" {
  cd "$RDV_SOURCES"
  run -1 grep -rnE '^[^/]*"([^"]*[ (])?(--[a-z]{2}|-[fo] [a-z])' --include='*.h' --include='*.cpp' \
    core container codec stream platform gpu embed media capture net pipeline jobs player api
}

@test "only the recorder needs the libraries of the Wayland back ends" {
  readelf -d "$RDV_BUILD"/bin/rdv{enc,dec,play} "$RDV_BUILD"/lib*/{librdv.so,rdv/gl-hook.so} | grep NEEDED >needed
  run -1 grep -E 'wayland|pipewire|systemd' needed
}

@test "librdv needs neither X11 nor most of FFmpeg" {
  readelf -d "$RDV_BUILD"/lib*/librdv.so | grep NEEDED >needed
  grep libavutil needed
  run -1 grep -E 'xcb|X11|SDL|libavformat|libavcodec' needed
}
