#!/usr/bin/env bats
# --max-idle, on clips whose idle stretches are known.

load ../shell/workspace

# Makes "show.mkv" and "show.rdv": 12 s of a grey picture with these filters, at 10 frames a second.
make_show() { # FILTERS [FFMPEG_OPTION...]
  ff -f lavfi -i "color=gray:s=320x200:r=10:d=12,$1" "${@:2}" -pix_fmt yuv420p -c:v ffv1 -y show.mkv
  rdvenc -qf show.mkv
}

# A large box is there from 6 s on.
BOX='drawbox=0:0:200:100:white:fill:enable=gte(n\,60)'

assert_shortened_to() { # SECONDS [FLAG...]
  local input
  for input in show.rdv show.mkv; do
    rdvenc -qf "$input" --max-idle 1 "${@:2}" --verify -o short.rdv
    assert_near "$(rdvdec --info --json short.rdv | jq .duration)" "$1" 0.001
  done
}

@test "each idle stretch keeps that length, half at either end" {
  make_show "$BOX"
  assert_shortened_to 2.2
  assert_same_output stored_frames short.rdv --and ff -i show.mkv -fps_mode passthrough -f rawvideo \
    -vf 'select=lt(n\,6)+between(n\,55\,65)+gte(n\,115)' -
  run -0 rdvdec show.rdv --max-idle 1 -o short.mkv
  assert_output --partial "9.800 s of idle time are removed, in 2 places"
  assert_same_output stored_frames short.rdv --and rgb short.mkv yuv420p

  rdvenc -qf show.rdv --max-idle 0 -o short.rdv
  assert_equal "$(rdvdec --timestamps short.rdv | jq -c '[.time, .key]' | paste -sd' ')" "[0,true] [0.1,false]"
  run -0 rdvenc -f show.rdv --max-idle 10 -o short.rdv
  assert_output --partial "no idle stretch is that long"
  fails 2 "finding idle time needs a file" piped show.rdv rdvenc - --max-idle 1 -o no.rdv
}

@test "a blinking caret and a clock are idle, but slow typing and a spinner are not" {
  local caret='drawbox=20:150:2:16:black:fill:enable=lt(mod(n\,10)\,5)'
  local clock='drawbox=300:4:8:12:black:fill:enable=lt(mod(n+3\,20)\,10)'
  make_show "$caret,$clock"
  assert_shortened_to 1.8

  make_show "geq=lum=if(lt(X\,8*floor(T/1.2))*lt(Y\,16)\,0\,200):cb=128:cr=128"
  assert_shortened_to 11
  make_show 'drawbox=20:20:8:8:black:fill:enable=mod(n\,2)'
  assert_shortened_to 12
  assert_shortened_to 1.1 --mask 8x8+20+20
  assert_shortened_to 1.1 --crop 100x100+100+100
}

@test "speech over a still picture stays whole, and a microphone's noise is silence" {
  make_show null -f lavfi -i 'aevalsrc=between(t\,3\,6.999)*sin(t*3000)/10+(random(0)-0.5)/100:d=12:s=48000' -c:a pcm_s16le
  assert_shortened_to 6.1
  rdvdec -q short.rdv
  local piece
  for piece in 0:0.6 2.5:7.5 11.5:12; do ff -i show.mkv -af "asetpts=N/SR/TB,atrim=$piece" -f s16le -; done >expected
  assert_same_output ff -i short.mkv -f s16le - --and cat expected
  assert_shortened_to 1.1 --no-audio
  assert_shortened_to 5.1 --cut 4-5
}

@test "lossy sound keeps its packets, and stays in step" {
  make_show "$BOX" -f lavfi -i 'aevalsrc=between(t\,6\,6.999)*sin(t*3000)/10:d=12:s=48000' -c:a libopus
  rdvenc -q show.rdv --max-idle 1 -o short.rdv
  run -0 rdvdec --info --json short.rdv
  assert_report '.tracks[0].codec == "opus"' '.duration < 3.5'
  rdvdec -q short.rdv
  local box tone
  box=$(rdvdec --changed --timestamps short.rdv | jq -s '.[1].time')
  tone=$(ff -i short.mkv -f s16le - | perl -0777 -ne '@s = unpack "s*"; abs $s[$_] > 1000 and print($_ / 48000), exit for 0 .. $#s')
  assert_near "$tone" "$box" 0.01
}

@test "marks, clicks and subtitles are not idle" {
  make_show null
  annotate show.rdv marked.rdv <<'END'
mark 30 here
button_down 7000 1 1
button_up 7050 1 1
END
  rdvenc -q marked.rdv --max-idle 1 -o short.rdv
  assert_equal "$(rdvdec --events short.rdv | jq '.time * 10 | round' | paste -sd' ')" "11 22 23"

  printf '%s\n' 1 '00:00:04,000 --> 00:00:08,000' words >subtitles.srt
  make_show null -i subtitles.srt -c:s srt
  assert_shortened_to 6.1
}
