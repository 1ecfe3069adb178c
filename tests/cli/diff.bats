#!/usr/bin/env bats
# Tests rdvdec --diff (docs/diff.md) with drawn clips, and once with Chromium.

load ../shell/workspace

# Prints frames of 160x100 bgr0. A scene is "GREYxFRAMES", followed by a ":X,Y" for each white pixel on that grey.
# ":spin=N" adds a pixel that moves within 60x10+0+0 from place N on, and ":pad" sets the padding bytes.
draw() { # SCENE...
  perl -e 'for (@ARGV) { ($head, @extras) = split /:/; ($grey, $count) = split /x/, $head;
    for $frame (1 .. $count) {
      $picture = pack("C4", ($grey) x 3, /:pad/ ? 255 : 0) x 16000;
      for $extra (@extras) {
        $place = $extra =~ /^spin=(\d+)/ ? $1 + $frame : undef;
        ($x, $y) = defined $place ? ($place % 60, int($place / 60)) : split /,/, $extra;
        substr($picture, ($y * 160 + $x) * 4, 3) = "\xff\xff\xff" if defined $y;
      }
      print $picture } }' "$@"
}

# Makes NAME.rdv with ten frames a second, so a scene lingers from 3 frames on and rests from 10 on.
clip() { # NAME SCENE...
  draw "${@:2}" >scenes.raw
  rdvenc -qf scenes.raw --raw 160x100:bgr0@10 -o "$1.rdv"
  rm scenes.raw
}

assert_match() { # RDVDEC_OPTION...
  run -0 --separate-stderr rdvdec a.rdv --diff b.rdv --json "$@"
  assert_report '.status == "ok"' '.diff.difference == null'
}

# Expects this difference between a.rdv and b.rdv, whichever of them is the input.
assert_difference() { # KIND FRAME_OF_A FRAME_OF_B RECTANGLE [RDVDEC_OPTION...]
  local summary='.diff | "\(.difference) \(.input.frame) \(.other.frame) \(.input.rectangle)"'
  run -3 --separate-stderr rdvdec b.rdv --diff a.rdv --json "${@:5}"
  assert_equal "$(jq -r "$summary" <<<"$output")" "$1 $3 $2 $4"
  run -3 --separate-stderr rdvdec a.rdv --diff b.rdv --json "${@:5}"
  assert_equal "$(jq -r "$summary" <<<"$output")" "$1 $2 $3 $4"
  assert_report '.status == "mismatch"'
}

# Prints the colour of one pixel of an image in hexadecimal.
colour_at() { # FILE X Y
  ff -i "$1" -vf "crop=1:1:$2:$3" -f rawvideo -pix_fmt rgb24 - | od -An -tx1 | tr -d ' '
}

@test "runs with other timing and other brief pictures match without decoding" {
  clip a 1x2 10x20 11x1 12x1 20x10 30x10
  clip b 2x1 3x5 10x8 12x2 13x1 20x1 30x40
  assert_match -o out/
  assert_report '.diff.input | .matched == 3 and .passed_over == 2 and .decoded == 0' '.device == null' \
    '.diff.other | .passed_over == 3 and .longest_passed_over == 0.5' '.output == null'
  assert [ ! -e out ]
  run -0 rdvdec a.rdv --diff b.rdv
  assert_line 'The recordings match.'
  assert_line '  passed over  3 brief pictures of at most 0.500 s'
  assert_silent rdvdec a.rdv --diff b.rdv -q
}

@test "the settle time decides which pictures count" {
  clip a 10x10 10x2:5,6 20x10
  clip b 10x10 20x10
  assert_match --settle 201ms
  assert_difference pixels 10 0 1x1+5+6 --settle 200ms
  assert_difference pixels 10 0 1x1+5+6 --settle 0
}

@test "one pixel is reported with its frames, times and marks" {
  clip plain 10x10 11x1 20x10 30x10
  annotate plain.rdv a.rdv <<<$'mark 2 Start\nmark 10 Log \e[31min\nmark 15 Later'
  clip b 1x3 10x20 12x2 20x30:159,99 30x10
  assert_difference pixels 11 25 1x1+159+99
  assert_report '.diff.pixels == 1' '.diff.input.time == 1.1' '.diff.other.time == 2.5' '.diff.other.mark == null' \
    '.diff.input.mark == {time: 1, frame: 10, text: "Log \u001b[31min"}'
  fails 3 'a.rdv: frame 11: differs from frame 25 of b.rdv in 1x1+159+99' rdvdec a.rdv --diff b.rdv
  assert_line 'The recordings differ in 1 pixel.'
  assert_line '  picture      frame 25 at 2.500 s, shown for 3.000 s'
  assert_line '  after mark   Log \x1b[31min (frame 10 at 1.000 s)'
}

@test "the counterpart may be brief, or be the picture before" {
  clip a 10x10 20x10 30x10
  clip b 10x10 19x1 20x1:70,70 21x1 30x10:70,70
  assert_difference pixels 10 11 1x1+70+70
  # The second run is so quick that it rests only on its last picture.
  clip a 10x10 20x10 30x10 40x10 50x10
  clip b 10x10 20x5:70,70 30x5:70,70 40x5:70,70 50x5:70,70
  assert_difference pixels 10 10 1x1+70+70
  clip a 10x10 20x10 30x10
  clip b 10x10 10x10:70,70 20x10:70,70 30x10:70,70
  assert_difference pixels 0 10 1x1+70+70
}

@test "a wholly different picture is set against the one that it replaces" {
  clip a 10x10 10x10:1,1 30x10
  clip b 10x10 99x10 30x10
  assert_difference pixels 10 10 160x100+0+0
}

@test "one pixel is found in a quick step" {
  clip a 10x10 15x1 20x3 30x10
  clip b 10x10 20x5:70,70 25x1 30x10
  assert_difference pixels 11 10 1x1+70+70
}

@test "one pixel is found beside a spinner that lets no picture rest" {
  clip a 10x10 20x20:spin=0 30x10
  clip b 10x10 20x30:spin=100 30x10
  assert_match
  clip b 10x10 20x10:spin=100 20x10:spin=110:61,3 20x10:spin=120 30x10
  assert_difference pixels 10 20 1x1+61+3
}

@test "another order, an early end and a longer run are differences" {
  clip a 10x10 20x10 30x10 40x10
  clip b 10x10 30x10 20x10 40x10
  assert_difference order 10 10 160x100+0+0
  clip b 10x10 20x15
  assert_difference end 20 10 160x100+0+0
  run -3 rdvdec a.rdv --diff b.rdv
  assert_line 'b.rdv ends, and a.rdv goes on to a picture that differs in 16000 pixels.'
  clip b 10x10 20x10 30x10 40x10 40x1:3,4
  assert_difference end 30 40 1x1+3+4
  assert_report '.diff.input.ended' '.diff.other.ended == false'
}

@test "ignored rectangles hide a clock and a caret, but not the pixel beside them" {
  clip a 10x10:1,1 10x10:2,1 20x10:3,1 20x10:3,1:63,64 20x1:4,1
  clip b 10x15:5,1 20x10:6,1:64,64
  local ignore=(--ignore 10x2+0+0 --ignore 2x1+63+64)
  assert_match "${ignore[@]}"
  assert_match "${ignore[@]}" --settle 0
  assert_difference pixels 0 0 5x1+1+1
  clip b 10x15:5,1 20x10:6,1:64,64:65,64
  assert_difference pixels 20 15 1x1+65+64 "${ignore[@]}"
}

@test "a picture rests although an ignored rectangle changes in every frame" {
  clip a 10x10 20x10:spin=0 30x10:spin=0 40x10
  clip b 10x10 30x10:spin=0 20x10:spin=0 40x10
  assert_difference order 10 10 160x100+0+0 --ignore 60x10+0+0
}

@test "with an ignored rectangle, equal stretches are not decoded" {
  local scenes
  mapfile -t scenes < <(seq -f '%gx10' 20 119)
  clip a 10x10:1,1 "${scenes[@]}"
  clip b 10x10:2,1 "${scenes[@]}"
  assert_match --ignore 10x2+0+0
  assert_report '.diff.input.matched == 101' '.diff.input.decoded + .diff.other.decoded < 10'
}

@test "a part selects the pictures that must be found, and their counterparts may lie outside it" {
  clip a 1x10 10x10 20x10 30x10 40x10
  clip b 2x10 10x25 20x10 30x10:7,7 41x10
  assert_match --from 1 --to 3
  assert_match --frames 10:30
  assert_match --from -4 --to -2
  assert_difference pixels 30 45 1x1+7+7 --from -3 --to -1
  assert_difference pixels 30 45 1x1+7+7 --from 1 --to 4
  fails 1 'a.rdv: has no frame to compare; it ends at 5.000 s' rdvdec a.rdv --diff b.rdv --from 6
}

@test "the codec, the name of the pixel format and padding bits do not count" {
  clip a 10x10 20x10:5,5
  clip padded 10x10:pad 20x10:5,5:pad
  rdvenc -q padded.rdv -c rle -o b.rdv
  assert_match
  rdvdec -q a.rdv --pix-fmt rgb24 -o - | rdvenc -qf - -c archive -o b.rdv
  assert_match
}

@test "one pixel is found in YUV, in 16 bits and with a palette" {
  local format name
  clip plain 10x10 128x10
  clip changed 10x10 128x10:71,33
  for format in yuv420p rgb48le pal8; do
    for name in plain:a changed:b; do
      rdvdec -q "${name%:*}.rdv" -o - |
        ffmpeg -v error -i - -sws_dither none -pix_fmt "$format" -c:v rawvideo -f nut - | rdvenc -qf - -o "${name#*:}.rdv"
    done
    assert_difference pixels 10 10 1x1+71+33 -f -o out/
  done
}

@test "other sizes and pixel formats are a difference, also inside a file" {
  clip large 10x10
  rdvenc -q clip.raw "${RAW[@]}" -o small.rdv
  rdvenc -q --join --no-gaps large.rdv small.rdv -o a.rdv
  cp a.rdv b.rdv
  assert_match --ignore 20x20+100+50
  clip b 10x10 20x10
  fails 3 'in size or pixel format' rdvdec a.rdv --diff b.rdv -o out/
  assert_line '  format       64x48 bgr0'
  assert_line '  format       160x100 bgr0'
  assert_equal "$(probe stream=width out/other.png)" 160
  rdvdec -q large.rdv --pix-fmt yuv444p -o - | rdvenc -qf - -o a.rdv
  cp large.rdv b.rdv
  assert_difference format 0 0 160x100+0+0
}

@test "a damaged, unfinished or salvaged recording never matches" {
  make_clip
  head -c -20 clip.rdv >cut.rdv
  cp clip.rdv bad.rdv
  flip_middle_bit bad.rdv
  run -3 rdvdec --salvage bad.rdv -o salvaged.rdv
  for pair in cut:unfinished bad:damaged salvaged:damaged; do
    local file=${pair%:*}.rdv
    for inputs in "$file --diff $file" "clip.rdv --diff $file --to 0.1"; do
      # shellcheck disable=SC2086 # The words are arguments.
      fails 3 "rdvdec: $file: " rdvdec $inputs --json
      assert_report ".status == \"${pair#*:}\"" '.diff == null'
    done
  done
}

@test "the pictures are exact, and the third points the pixel out" {
  clip a 10x10 20x10
  clip b 10x10 20x10:100,60
  run -3 rdvdec a.rdv --diff b.rdv --ignore 5x5+0+0 -o new/out/
  assert_line 'Wrote new/out/difference.png'
  assert_same_output rgb new/out/input.png --and stored_frames a.rdv --frames 10 --pix-fmt rgb24
  assert_same_output rgb new/out/other.png --and stored_frames b.rdv --frames 10 --pix-fmt rgb24
  assert_equal "$(colour_at new/out/difference.png 100 60)" ff0000
  assert_equal "$(colour_at new/out/difference.png 101 60)" a7a7a7
  assert_equal "$(colour_at new/out/difference.png 0 60)" ff00ff
  assert_equal "$(colour_at new/out/difference.png 4 4)" b0d0ff
}

@test "the pictures replace nothing unasked, and are as private as either recording" {
  umask 022
  clip a 10x10
  clip b 20x10
  chmod 600 b.rdv
  run -3 rdvdec a.rdv --diff b.rdv -o out/
  assert_equal "$(stat -c %a out out/* | paste -sd' ')" '700 600 600 600'
  fails 1 'out/input.png: ' rdvdec a.rdv --diff b.rdv -o out/
  run -3 rdvdec a.rdv --diff b.rdv -o out/ -f
  cp b.rdv out/other.png
  fails 1 'out/other.png: ' rdvdec a.rdv --diff out/other.png -o out/ -f
  cmp b.rdv out/other.png
}

@test "either recording may come through a pipe" {
  clip a 10x10
  clip b 10x10:8,9
  fails 3 'standard input: frame 0: differs from frame 0 of b.rdv in 1x1+8+9' piped a.rdv rdvdec - --diff b.rdv
  fails 3 'of standard input in 1x1+8+9' piped b.rdv rdvdec a.rdv --diff -
}

@test "wrong requests are refused" {
  clip a 10x10 20x10 30x10
  fails 2 '10x10+151+0 does not fit into the picture of 160x100' rdvdec a.rdv --diff a.rdv --ignore 10x10+151+0
  fails 2 'a region such as' rdvdec a.rdv --diff a.rdv --ignore caret
  fails 2 --ignore rdvdec a.rdv --diff a.rdv --ignore
  fails 2 --diff rdvdec a.rdv --settle 1
  fails 2 --diff rdvdec a.rdv --diff a.rdv --salvage
  fails 2 --diff rdvdec a.rdv --diff a.rdv --crop 8x8
  fails 2 'one input' rdvdec a.rdv a.rdv --diff a.rdv
  fails 2 'names a folder' rdvdec a.rdv --diff a.rdv -o x.png
  fails 2 'only one' rdvdec - --diff -
  fails 1 'missing.rdv: ' rdvdec a.rdv --diff missing.rdv
  fails 1 'clip.raw: ' rdvdec a.rdv --diff clip.raw
  fails 1 'more than 2 pictures' rdvdec a.rdv --diff a.rdv --max-memory 1K
  assert_equal "$(files)" 'a.rdv clip.raw'
}

@test "the examples of the manual run" {
  clip good 10x10:101,5 20x10
  clip new 10x20:102,5 15x1 20x10
  examples docs/diff.md
  assert_equal "$(jq .diff.input.passed_over report.json)" 1
}

# Succeeds if the top left pixel of the screen has this colour.
screen_shows() { # HEX
  [[ $(screen_pixels -vf crop=1:1:0:0 | od -An -tx1 | tr -d ' ') == "$1" ]]
}

# Records Chromium while a key slides a box in and changes the page's colour. Each step waits for the screen and the
# recorder, and the dot stays to the end, so the outcome does not depend on the machine's speed.
record_chromium() { # NAME PAUSE DOT_COLOUR
  local browser recorder
  cat >page.html <<END
<body style="background:#102030" onkeydown="box.style.left='200px'">
<div id=box style="position:absolute;left:9px;top:50px;transition:left .3s;background:#fff"
  ontransitionend="document.body.style.background='#405060';dot.style.background='$3'">Hello</div>
<div id=dot style="position:absolute;left:123px;top:145px;width:1px;height:1px"></div>
END
  HOME=$PWD chromium --no-sandbox --test-type --disable-gpu --no-first-run --host-resolver-rules='MAP * ~NOTFOUND' \
    --user-data-dir="$1" --kiosk --window-position=0,0 --window-size=640,480 page.html >/dev/null 2>&1 3>&- &
  browser=$!
  await screen_shows 102030
  rdvrec -q --no-cursor --region 320x200+0+0 -o "$1.rdv" 3>&- &
  recorder=$!
  await has_frames "$1.rdv" 1
  sleep "$2"
  rdvrec --mark Slide
  await press_key_until_shown 405060
  await has_frames "$1.rdv" $(($(rdvdec --timestamps "$1.rdv" | wc -l) + 30))
  rdvrec --stop
  wait "$recorder"
  kill "$browser"
  wait "$browser" || true
}

press_key_until_shown() { xdotool key a && screen_shows "$1"; }

@test "one pixel is found between two runs of Chromium with different timing" {
  command -v chromium || skip "needs Chromium"
  load recording
  start_display 640x480x24
  record_chromium a 0 '#405060'
  record_chromium b 0.7 '#405061'
  # A long settle time keeps a stall of the machine in the middle of the animation from counting.
  run -3 --separate-stderr rdvdec a.rdv --diff b.rdv --settle 1m --json
  assert_report '.diff.input.rectangle == "1x1+123+145"' '.diff.other.mark.text == "Slide"'
  assert_match --settle 1m --ignore 1x1+123+145
}
