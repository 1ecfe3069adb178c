#!/usr/bin/env bats
# Runs the shell examples of the manual as they are written, and checks its links.
#
# Where an example waits for a user, needs another machine, compiles or installs packages, a script from stand-ins/
# takes the place of the program. Each script says what it does instead, and finds the real program on REAL_PATH.

load ../shell/workspace

setup() {
  enter_workspace
  mkdir "$BATS_TEST_TMPDIR/stand-ins"
  export REAL_PATH=$PATH
  PATH=$BATS_TEST_TMPDIR/stand-ins:$PATH
}

use_stand_ins() { # PROGRAM...
  local program
  for program; do
    cp "$BATS_TEST_DIRNAME/stand-ins/$program" "$BATS_TEST_TMPDIR/stand-ins"
  done
}

# Gives the examples a display, and a user who soon ends whatever waits for one.
simulate_user() {
  start_display 160x120x24
  use_stand_ins rdvplay rdvrec glxgears ssh
}

# Makes the test's folder a fresh checkout, in which the scripts configure for real but compile nothing.
simulate_checkout() {
  export CHECKOUT=$PWD
  # Build folders, hidden files and stray recordings stay behind.
  find "$RDV_SOURCES" -mindepth 1 -maxdepth 1 ! -name 'build*' ! -name '.*' ! -name '*.rdv' \
    ! -exec test -e '{}/CMakeCache.txt' \; -exec cp -r -t . {} +
  use_stand_ins cmake ctest sudo apt apt-get
}

# Makes the files that the examples name.
make_videos() {
  ff -f lavfi -i testsrc=s=64x48:r=15:d=100 -f lavfi -i sine=d=100:r=8000 -pix_fmt bgr0 -c:v ffv1 -c:a flac talk.mkv
  mkdir clips
  ff -i talk.mkv -t 1 clips/a.mp4
  rdvenc talk.mkv -o bug.rdv
}

make_short_video() { ff -f lavfi -i testsrc=s=64x48:r=4:d=1 -pix_fmt bgr0 -c:v ffv1 demo.mkv; }

assert_written() { # FILE...
  local file
  for file; do
    assert [ -s "$file" ]
  done
}

# Sets the array "pages" to the pages of the manual, and enters the folder in which their paths start.
list_pages() {
  cd "$RDV_SOURCES" || return
  shopt -s globstar failglob
  pages=(README.md docs/**/*.md)
  shopt -u globstar failglob
}

@test "the examples of the README run on the existing build, and list the tests that they would run" {
  simulate_checkout
  simulate_user
  start_sound_server
  make_videos
  examples README.md
  assert_written demo.rdv call.rdv gears.rdv end.rdv archive/a.rdv shot.png demo.html share.mp4
  grep '^Total Tests: [1-9]' selected-tests
}

@test "the examples of the commands and of the player run" {
  simulate_user
  make_videos
  mv talk.mkv demo.mkv
  examples docs/commands.md
  examples docs/player.md
  assert_written out/a.rdv edit.mov
}

@test "the examples of the archive codec run" {
  simulate_user
  make_videos
  mv talk.mkv source.mkv
  ff -i source.mkv -frames:v 10 -an -c:v ffv1 talk.mkv
  examples docs/archive.md
  assert_written small.rdv quick.rdv start_values.inc
}

@test "the examples of recording run" {
  simulate_user
  start_sound_server
  use_stand_ins xvfb-run
  cp "$BATS_TEST_DIRNAME/stand-ins/run-ui-tests" .
  examples docs/recording.md

  rdvdec --verify --json demo.rdv bug.rdv rdvrec-*.rdv >reports
  assert_equal "$(wc -l <reports)" 3
  run -0 --separate-stderr rdvdec --info demo.rdv
  assert_output --partial 51x31
  assert_output --partial flac
}

@test "the examples of the benchmark that need no GPU run" {
  use_stand_ins rdvbench apt-get
  ln -s "$RDV_SOURCES/scripts" .
  make_short_video
  mkdir clips
  cp demo.mkv clips
  examples docs/rdvbench.md
  grep -F '"ffv1"' results.jsonl
  grep -F '>ffv1' size-speed.svg
}

# tests/bench/gpu_command_test.cpp runs these examples on a GPU.
@test "the examples of the benchmark that need a GPU say so when there is none" {
  local example
  make_short_video
  grep -oE '^rdvbench [^#]*(cuda|--transfers)[^#]*' "$RDV_SOURCES/docs/rdvbench.md" >gpu-examples
  while read -ra example; do
    fails 1 CUDA env CUDA_VISIBLE_DEVICES= "${example[@]}" </dev/null
  done <gpu-examples
}

@test "the example of a pipe to FFmpeg runs" {
  rdvenc clip.raw "${RAW[@]}" -o demo.rdv
  examples docs/media.md
  picture_hashes small.mp4 >pictures
  assert_equal "$(wc -l <pictures)" 30
}

@test "the example of the library runs" {
  if is_sanitized; then skip "a sanitized librdv cannot be loaded into other programs"; fi
  ln -s "$RDV_SOURCES/api" "$RDV_SOURCES/examples" .
  ln -s "$RDV_BUILD" build
  examples docs/library.md
  rdvdec --verify --json square.rdv >summary
  assert_equal "$(jq .width summary)" 320
}

@test "the examples of building configure their presets and select tests" {
  simulate_checkout
  examples docs/building.md
  grep -x RDV_CUDA:BOOL=OFF build-cpu/CMakeCache.txt
  grep -x RDV_WERROR:BOOL=ON build-cpu/CMakeCache.txt
  grep -F -- '--preset cpu' builds

  grep -E '^ +Test +#' selected-tests >names
  run -1 grep -v Seek names
}

@test "the examples of installing configure their presets, and package and install the existing build" {
  command -v dpkg-shlibdeps || skip "needs Debian's tools"
  simulate_checkout
  HOME=$PWD examples docs/installing.md
  grep -x RDV_ALL_GPUS:BOOL=ON build-dist/CMakeCache.txt
  grep -F -- '--preset dist' builds
  grep '^Inst rdv ' apt-plan
  assert_written .local/share/bash-completion/completions/rdvenc
  .local/bin/rdvenc --version
}

# A block that is marked in any other way could hide commands from `examples`.
@test "every block of code is marked as sh, c, python or text" {
  list_pages
  # shellcheck disable=SC2016 # The backquotes are those of Markdown.
  run -0 awk 'FNR == 1 {fences = 0}
              /^[ >]*(```|~~~)/ && ++fences % 2 && FILENAME != "docs/performance.md" && !/^```(sh|c|python|text)$/ {
                print FILENAME ":" FNR
              }' "${pages[@]}"
  assert_output ""
}

@test "every shell block is run by a test" {
  local page
  list_pages
  grep -lx '```sh' "${pages[@]}" | grep -vx docs/performance.md >"$BATS_TEST_TMPDIR/pages"
  while read -r page; do
    grep -rqF "examples $page" tests || fail "no test runs the examples of $page"
  done <"$BATS_TEST_TMPDIR/pages"
}

@test "every link leads to a file" {
  local page link
  list_pages
  grep -HoP '\]\(\K[^)#:]+(?=[)#])' "${pages[@]}" >"$BATS_TEST_TMPDIR/links"
  while IFS=: read -r page link; do
    [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link, which does not exist"
  done <"$BATS_TEST_TMPDIR/links"
}
