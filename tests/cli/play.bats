#!/usr/bin/env bats
# rdvplay without a window.

load ../shell/workspace

# Prints a frame of "clip.raw" as rgb24.
source_frame() { # NUMBER
  frames "$1" $(($1 + 1)) | ff -f rawvideo -pix_fmt bgr0 -s 64x48 -i - -f rawvideo -pix_fmt rgb24 -
}

assert_screenshot_is_frame() { # NUMBER RDVPLAY_ARGUMENT...
  rdvplay "${@:2}" --headless -f --screenshot shot.png
  assert_same_output rgb shot.png --and source_frame "$1"
}

@test "a screenshot is the source frame, from a file or a pipe" {
  make_clip
  assert_screenshot_is_frame 0 clip.rdv
  assert_screenshot_is_frame 29 clip.rdv --frame 29
  assert_screenshot_is_frame 19 clip.rdv --from 1.99
  assert_screenshot_is_frame 20 <(cat clip.rdv) --from 2
  assert_screenshot_is_frame 7 - --frame 7 <clip.rdv
  fails 1 "shot.png: already exists" rdvplay clip.rdv --headless --screenshot shot.png
  fails 1 "never overwritten" rdvplay clip.rdv --headless -f --screenshot clip.rdv
  fails 1 "clip.rdv: has no such frame: it ends with frame 29" rdvplay clip.rdv --headless --frame 30
  fails 1 "has no such frame" rdvplay - --headless --from 3 < <(cat clip.rdv)
}

@test "a rotated video is shown as FFmpeg shows it" {
  ff -f lavfi -i testsrc=s=64x48:d=0.1 -c:v png flat.mov
  for angle in 90 180 270; do
    copy_with_rotation "$angle" flat.mov turned.mov
    rdvenc -f turned.mov
    rdvplay turned.rdv --headless -f --screenshot shot.png
    assert_same_output rgb shot.png --and ff -i turned.mov -frames:v 1 -f rawvideo -pix_fmt rgb24 -
    assert_prints $((angle == 180 ? 64 : 48)) probe stream=width shot.png
  done
}

@test "playing lasts as long as the recording, with its last frame and across a change of size" {
  rdvenc clip.raw "${RAW[@]}" --to 0.5 -o a.rdv
  ff -f lavfi -i testsrc=s=96x64:r=10:d=0.2 -final_delay 340 b.gif
  rdvenc b.gif -c rle
  rdvenc --join a.rdv b.rdv -o both.rdv
  run -0 --separate-stderr rdvplay both.rdv --headless --speed 2 --json
  assert_report '.frames == 7' '.codec == "rle"' '.seconds > 2' '.fps > 0 and .fps < 30'
}

@test "the benchmark draws every frame and names the device" {
  cat clip.raw clip.raw | rdvenc - --raw 64x48:bgr0@1/60 -o slow.rdv
  run -0 --separate-stderr rdvplay slow.rdv --headless --benchmark --device cpu --json
  assert_report '.frames == 60' '.dropped == 0' '.device == "cpu"'
  run -0 --separate-stderr rdvplay slow.rdv --headless --benchmark
  assert_stderr_contains " fps, 0 dropped, decoded on "
}

@test "the player reports damage and goes on" {
  make_clip
  cp clip.rdv bad.rdv
  flip_middle_bit bad.rdv
  run -3 --separate-stderr rdvplay bad.rdv --headless --speed 8 --json
  assert_regex "${stderr?}" "bad.rdv: warning: lost frames 1[0-9] to 19: "
  assert_report '.status == "damaged"'
  assert_screenshot_is_frame 25 bad.rdv --frame 25
  run -3 rdvplay bad.rdv --headless --frame 19 -f --screenshot shot.png
  assert_same_output rgb shot.png --and source_frame 20
}

@test "an unfinished file plays to where it ends" {
  make_clip
  size=$(file_size clip.rdv)
  head -c $((size * 5 / 6)) clip.rdv >cut.rdv
  touch -d yesterday cut.rdv
  for input in cut.rdv -; do
    run -3 --separate-stderr rdvplay "$input" --headless --benchmark --json < <(cat cut.rdv)
    assert_report '.status == "unfinished"' '.frames > 20'
  done
}

@test "the player follows a recording through a long pause" {
  mkfifo pipe
  exec 5<>pipe
  rdvenc - "${RAW[@]}" -o live.rdv <pipe 3>&- 5>&- &
  cat clip.raw >&5
  await test -s live.rdv
  rdvplay live.rdv --headless --benchmark --json >report 3>&- 5>&- &
  player=$!
  sleep 3.5
  cat clip.raw >&5
  exec 5>&-
  wait "$player"
  run -0 cat report
  assert_report '.frames == 60'
}

@test "what cannot be played is named with the cause" {
  make_clip
  make_talk
  # This keeps SDL from finding the user's Wayland compositor under its default name.
  export XDG_RUNTIME_DIR=$PWD
  fails 1 "no display for a window; --headless" rdvplay clip.rdv
  fails 1 "--headless" env "DISPLAY=$PWD/no-server" rdvplay clip.rdv
  fails 1 "talk.mkv: not an .rdv file" rdvplay talk.mkv
  fails 1 "is a folder" rdvplay .
  fails 1 "gone.rdv: cannot open" rdvplay gone.rdv
  fails 1 "it is empty" rdvplay - </dev/null
  fails 3 "ends before" rdvplay - --headless < <(head -c 200 clip.rdv)
  fails 1 "CUDA" env CUDA_VISIBLE_DEVICES= rdvplay clip.rdv --headless --device cuda
  fails 2 "--speed" rdvplay clip.rdv --speed 0
  fails 2 "one file" rdvplay clip.rdv clip.rdv
}
