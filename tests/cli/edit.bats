#!/usr/bin/env bats
# --keep, --cut, --crop, --mask and counting from the end, each held against FFmpeg's filters.

load ../shell/workspace

# Makes "show.mkv" and "show.rdv": 6 s at 10 frames a second with a key frame each second, and noise for sound.
make_show() { # [FFMPEG_OPTION...]
  ff -f lavfi -i testsrc=s=64x48:r=10:d=6 -f lavfi -i anoisesrc=d=6:r=48000:seed=1 -pix_fmt yuv420p -c:v ffv1 \
    -c:a flac -sample_fmt s16 "$@" -y show.mkv
  rdvenc -qf show.mkv --keyint 1
}

filtered() { # FILTERS [PIX_FMT]
  ff -i show.mkv -vf "$1" -fps_mode passthrough -f rawvideo -pix_fmt "${2:-yuv420p}" -
}

# Prints these stretches of the source's sound, one after the other.
sound_pieces() { # FORMAT START:END...
  local piece
  for piece in "${@:2}"; do ff -i show.mkv -af "asetpts=N/SR/TB,atrim=$piece" -f "$1" -; done
}

sound_of() { ff -i "$1" -f "${2:-s16le}" -; }

times_of() { rdvdec --timestamps "$1" | jq -sc 'map([.time, .duration] | map(. * 1000 | round))'; }

# Edits the source in each way that there is: from the video, from the .rdv file, from a pipe and straight into an
# export. Each result ends as an .mkv file in $results.
edit_in_all_ways() { # FLAG...
  rdvenc -qf show.mkv "$@" --verify -o encoded.rdv
  rdvenc -qf show.rdv "$@" --verify -o copied.rdv
  piped show.rdv rdvenc -qf - "$@" -o piped.rdv
  rdvdec -qf show.rdv "$@" --verify -o exported.mkv
  rdvdec -qf encoded.rdv copied.rdv piped.rdv
  results=(encoded.mkv copied.mkv piped.mkv exported.mkv)
}

@test "--cut and --keep leave exactly the frames and samples that FFmpeg selects" {
  make_show
  local flags result
  for flags in "--cut=-0.5,1.3-2.6,2.7-2.8,5.5-" "--keep 0.5-1.3,2.6-2.7 --keep 2.8-5.5" \
    "--from 0.5 --to 5.5 --cut 2.7-2.8 --cut 1.3-2,1.9-2.6"; do
    # shellcheck disable=SC2086 # These are several words.
    edit_in_all_ways $flags
    for result in "${results[@]}"; do
      assert_same_output rgb "$result" yuv420p --and filtered 'select=between(n\,5\,12)+eq(n\,26)+between(n\,28\,54)'
      assert_same_output sound_of "$result" --and sound_pieces s16le 0.5:1.3 2.6:2.7 2.8:5.5
      assert_near "$(probe format=duration "$result")" 3.6 0.001
    done
    assert_prints "$(jq -nc '[range(36) | [. * 100, 100]]')" times_of copied.rdv
  done
}

@test "a cut inside frames shortens them, and one inside a single frame or packet leaves it whole" {
  make_show
  edit_in_all_ways --to 0.6 --cut 0.125-0.35,0.41-0.42
  assert_prints '[[0,100],[100,25],[125,50],[175,90],[265,100]]' times_of copied.rdv
  assert_same_output times_of encoded.rdv --and times_of copied.rdv
  local result
  for result in "${results[@]}"; do
    assert_same_output rgb "$result" yuv420p --and filtered 'select=lt(n\,6)*not(eq(n\,2))'
    assert_same_output sound_of "$result" --and sound_pieces s16le 0:0.125 0.35:0.41 0.42:0.6
  done

  rdvenc clip.raw "${RAW[@]}" --to 0.6 --cut 0.125-0.35,0.41-0.42
  assert_same_output times_of clip.rdv --and times_of copied.rdv
}

@test "a hundred cuts keep the sound in step to the sample" {
  make_show
  local ranges
  ranges=$(jq -nr '[range(100) | "\(. * 50 + 21)ms-\(. * 50 + 38)ms"] | join(",")')
  rdvdec -q show.rdv --cut "$ranges" -o many.mkv
  sound_of show.mkv | perl -0777 -ne 'for $i (reverse 0 .. 99) { substr($_, ($i * 50 + 21) * 96, 17 * 96) = "" } print' >expected
  assert_same_output sound_of many.mkv --and cat expected
}

@test "untouched groups are copied, and so is a group that loses only repeats" {
  make_show
  rdvenc -qf show.mkv -c rdvideo --keyint 1
  rdvenc -q show.rdv --cut 2.3-2.5 --mask 8x8+0+0@4.5-4.6 -o edited.rdv
  assert_prints "0 10 20 23 28 38 43 48" key_frames edited.rdv
  assert_prints rdvideo codecs edited.rdv

  { frames 0 5 && for _ in {1..20}; do frames 4 5; done && frames 5 10; } >idle.raw
  rdvenc -q idle.raw "${RAW[@]}"
  rdvenc -q idle.rdv --cut 0.5-2.5 -o short.rdv
  assert_prints 0 key_frames short.rdv
  assert_same_output stored_frames short.rdv --and frames 0 10
}

@test "wall-clock times stay true across a cut" {
  start_display 64x48x24
  rdvrec -qo idle.rdv --fps 10 --duration 1
  rdvenc -q idle.rdv --cut 0.3-0.6 -o short.rdv
  rdvenc -q short.rdv -c rle -o again.rdv
  rdvdec --timestamps idle.rdv | jq -r 'select(.time < 0.29 or .time > 0.59).wall_clock[:22]' >expected
  rdvdec --timestamps short.rdv | jq -r '.wall_clock[:22]' | diff expected -
  rdvdec --timestamps again.rdv | jq -r '.wall_clock[:22]' | diff expected -
}

@test "times count from the end" {
  make_show
  rdvenc -q show.mkv --from -1.5 -o a.rdv
  rdvdec -q show.rdv --from -0:02 --to -500ms -o b.mkv
  rdvenc -q show.rdv --from -1h -o whole.rdv
  assert_same_output stored_frames a.rdv --and filtered 'select=gte(n\,45)'
  assert_same_output rgb b.mkv yuv420p --and filtered 'select=between(n\,40\,54)'
  assert_same_output sound_of b.mkv --and sound_pieces s16le 4:5.5
  assert_same_output times_of whole.rdv --and times_of show.rdv
  assert_equal "$(rdvdec --timestamps show.rdv --from -0.2 | jq .frame | paste -sd' ')" "58 59"
  fails 2 "counting from the end needs a file" piped show.rdv rdvenc - --from -1 -o c.rdv
}

@test "--crop and --mask give FFmpeg's pixels" {
  local format result
  for format in yuv420p yuv422p10le bgr0; do
    make_show -pix_fmt "$format"
    edit_in_all_ways --crop 40x30+6+8
    for result in "${results[@]}"; do
      assert_same_output rgb "$result" "$format" --and filtered crop=40:30:6:8 "$format"
    done
  done
  make_show
  edit_in_all_ways --mask 10x6+2+4@1.55-2.5 --mask 20x20+44+28@4- --crop 56x40+4+6
  for result in "${results[@]}"; do
    assert_same_output rgb "$result" yuv420p --and filtered \
      'drawbox=2:4:10:6:black:fill:enable=between(n\,15\,24),drawbox=44:28:20:20:black:fill:enable=gte(n\,40),crop=56:40:4:6'
    assert_same_output sound_of "$result" --and sound_of show.mkv
  done
}

@test "a mask begins and ends on repeats, and works in every export" {
  for _ in {1..30}; do frames 4 5; done >still.raw
  rdvenc -q still.raw "${RAW[@]}" -o show.rdv
  rdvdec -q show.rdv -o show.mkv
  edit_in_all_ways --mask 64x10+0+0@1-2
  local result filters='geq=r=if(lt(Y\,10)*between(N\,10\,19)\,0\,r(X\,Y)):g=if(lt(Y\,10)*between(N\,10\,19)\,0\,g(X\,Y))'
  filters+=':b=if(lt(Y\,10)*between(N\,10\,19)\,0\,b(X\,Y)):interpolation=nearest'
  for result in "${results[@]}"; do assert_same_output rgb "$result" --and filtered "$filters" rgb24; done
  rdvdec -q show.rdv --mask 64x10+0+0@1-2 --at 1.5 -o shot.png
  assert_same_output rgb shot.png --and filtered "$filters,select=eq(n\,15)" rgb24
  rdvdec -q show.rdv --mask 64x10+0+0@1-2 --changed -o changes.nut
  assert_equal "$(picture_hashes changes.nut | wc -l)" 3
  rdvdec -q show.rdv --mask 64x10+0+0@1-2 --fps 2 -o slow.nut
  assert_equal "$(picture_hashes slow.nut | uniq | wc -l)" 3
}

@test "an export does not tell when something changes under a mask" {
  make_clip
  rdvdec -q clip.rdv --mask 64x40+0+0 --changed -o changes.nut
  assert_equal "$(picture_hashes changes.nut | wc -l)" 1
  rdvdec -q clip.rdv --mask 64x40+0+0 -o masked.gif
  rdvenc -q clip.rdv --mask 64x40+0+0 -o masked.rdv
  assert_same_output cat masked.gif --and rdvdec -q masked.rdv --format gif -o -
}

@test "a mask on a palette is its darkest opaque colour, and cover art goes with a cut" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=1 -vf 'split[a][b];[b]palettegen[p];[a][p]paletteuse' -c:v png indexed.mkv
  rdvenc -q indexed.mkv --mask 8x8+16+16 --crop 8x8+16+16
  rdvdec -q indexed.rdv --at 0 -o cover.png
  assert_equal "$(rgb cover.png rgba | od -An -v -tx4 -w4 | uniq)" " ff000000"

  make_talk
  ff -i talk.mkv -c copy -attach cover.png -metadata:s:t mimetype=image/png covered.mkv
  run -0 rdvenc covered.mkv --cut 1-2
  assert_output --partial "is left out, since it may show what is cut"
  assert_equal "$(grep -ca IHDR covered.rdv)" 0
}

@test "the result does not depend on what was cut or masked, in any codec" {
  # The secret appears in frames 13 to 16, in rows 20 to 39, and in the sound of that time.
  local seed codec flags
  for seed in 1 2; do
    ff -f lavfi -i testsrc=s=64x48:r=10:d=4 -f lavfi -i "color=gray:s=64x20:r=10:d=4,noise=alls=99:all_seed=$seed" \
      -f lavfi -i "aevalsrc=if(between(t\,1.31\,1.69)\,sin(t*1000*$seed)\,sin(t*500))/2:d=4" -bitexact \
      -filter_complex 'overlay=0:20:format=rgb:enable=between(n\,13\,16)' -pix_fmt bgr0 -c:v ffv1 -c:a flac "$seed.mkv"
  done
  for codec in screen archive; do
    rdvenc -qf 1.mkv 2.mkv -c "$codec" --keyint 3
    for flags in "--cut 1.3-1.7" "--mask 64x20+0+20@1.3-1.7 --no-audio" "--crop 64x20+0+0 --no-audio"; do
      # shellcheck disable=SC2086 # These are several words.
      assert_same_output rdvenc -q 1.rdv $flags -o - --and rdvenc -q 2.rdv $flags -o -
    done
  done
}

@test "lossy sound and a further video keep nothing hidden of a cut, and a mask leaves that video out" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=6 -f lavfi -i anoisesrc=d=6:r=48000 -f lavfi -i testsrc2=s=32x32:r=10:d=6 \
    -map 0 -map 1 -map 2 -c:v:0 ffv1 -c:a aac -c:v:1 libx264 -g 60 -pix_fmt yuv420p show.mkv
  rdvenc -q show.mkv
  run -0 rdvenc show.rdv --keep 1-2,3.5-5 --verify -o cut.rdv
  assert_output --partial "(audio, aac) is converted to pcm_f32le, so that nothing of what is cut stays in it"
  run -0 rdvdec --info --json cut.rdv
  assert_report '.tracks[1] | .codec == "ffv1" and .packets == 25'
  rdvdec -q cut.rdv
  assert_same_output ff -i cut.mkv -map 0:v:1 -fps_mode passthrough -f rawvideo - --and \
    ff -i show.mkv -map 0:v:1 -vf 'setpts=N/10/TB,select=between(n\,10\,19)+between(n\,35\,49)' -fps_mode passthrough -f rawvideo -
  assert_equal "$(sound_of cut.mkv f32le | wc -c)" $((4 * 48000 * 5 / 2))
  ff -i cut.mkv -t 0.9 -f f32le piece
  sound_of show.mkv f32le | perl -0777 -ne 'open PIECE, "piece"; exit(index($_, <PIECE>) < 0)'

  run -0 rdvenc show.rdv --mask 8x8+0+0 -o masked.rdv
  assert_output --partial "warning: track 2 (video, h264) is left out, since it may show what is masked"
}

@test "subtitles and chapters follow a cut" {
  printf '%s\n' 1 '00:00:00,500 --> 00:00:03,500' across '' 2 '00:00:01,200 --> 00:00:02,800' secret '' \
    3 '00:00:04,000 --> 00:00:05,000' after >subtitles.srt
  chapter_metadata 0:1500:one 1500:2500:secret 2500:6000:three >chapters
  ff -f lavfi -i testsrc=s=64x48:r=10:d=6 -i subtitles.srt -i chapters -map_chapters 2 -c:v ffv1 -c:s srt show.mkv
  rdvenc -q show.mkv
  edit_in_all_ways --cut 1-3
  local result
  for result in "${results[@]}"; do
    assert_prints "0.500000,1.000000 2.000000,1.000000" probe packet=pts_time,duration_time -select_streams s "$result"
    assert_prints "0.000000,1.000000,one 1.000000,4.000000,three" probe chapter=start_time,end_time:chapter_tags=title "$result"
  done
  assert_equal "$(cat encoded.rdv copied.rdv exported.mkv | grep -ca secret)" 0
}

@test "marks and input events follow a cut and a crop, and a mask removes the keys of its time" {
  make_clip
  annotate clip.rdv show.rdv <<'END'
mark 2 before
mark 12 secret
mark 25 after
button_down 900 20 30
key_down 1050 25 secret
key_up 1060 25 secret
button_up 1700 21 31
key_down 2900 30 a a
key_up 2910 30 a
END
  rdvenc -q show.rdv --cut 1-1.55 --crop 32x32+10+10 -o cut.rdv
  rdvdec --events cut.rdv | jq -c '[(.time * 1000 | round), .type, .text // .x]' >events
  diff - events <<'END'
[200,"mark","before"]
[900,"button_down",10]
[1150,"button_up",11]
[1950,"mark","after"]
[2350,"key_down","a"]
[2360,"key_up",null]
END
  assert_equal "$(grep -ca secret cut.rdv)" 0
  rdvdec -q show.rdv --cut 1-1.55 -o cut.mkv
  assert_prints "0.200000,before 1.950000,after" probe chapter=start_time:chapter_tags=title cut.mkv
  assert_equal "$(grep -ca secret cut.mkv)" 0

  run -0 rdvenc show.rdv --mask 8x8+0+0@1.1-2 -o masked.rdv
  assert_output --partial "the keys from the time of a mask are left out"
  assert_equal "$(rdvdec --events masked.rdv | jq -r '.key // empty' | paste -sd' ')" "a a"
}

@test "an edit works across a change of size" {
  ff -f lavfi -i testsrc=s=32x24:r=10:d=3 -pix_fmt bgr0 -f rawvideo - | rdvenc -q - --raw 32x24:bgr0@10 -o small.rdv
  make_clip
  rdvenc -q --join small.rdv clip.rdv -o both.rdv
  rdvenc -q both.rdv --cut 2.5-3.5 --mask 40x40+20+8 --verify -o edited.rdv
  run -0 rdvdec --info --json edited.rdv
  assert_report '.segments | map([.width, .frames]) == [[32, 25], [64, 25]]'
  fails 2 "the crop 40x40+0+0 does not fit into the picture of 32x24" rdvenc both.rdv --crop 40x40 -o no.rdv
  rdvenc -q both.rdv --from 3 --crop 40x40 --verify -o large.rdv
  rdvdec -q both.rdv --crop 16x16 -o one.mkv
  assert_equal "$(picture_hashes one.mkv | wc -l)" 60
}

@test "what does not fit is refused before any work, with the size or the length" {
  make_show
  local input
  for input in show.rdv show.mkv; do
    fails 2 "the crop 60x40+6+0 does not fit into the picture of 64x48" rdvenc "$input" --crop 60x40+6+0 -o no.rdv
    fails 2 "the mask 8x8+64+0 does not fit into the picture of 64x48" rdvenc "$input" --mask 8x8+64+0 -o no.rdv
    fails 2 "cover 2x2 pixels; the nearest that works is 12x10+2+4" rdvenc "$input" --mask 10x9+3+5 -o no.rdv
    fails 2 "lasts 6.000 s, so the range from 5.000 s to 7.000 s does not fit" rdvenc "$input" --cut 5-7 -o no.rdv
    fails 2 "lasts 6.000 s, so the range from 6.000 s to its end" rdvenc "$input" --mask 8x8@6- -o no.rdv
    fails 2 "nothing of it would be left" rdvenc "$input" --cut=-3,3- -o no.rdv
  done
  fails 2 "does not fit into the picture" piped show.rdv rdvdec - --crop 66x2 -o no.mkv
  fails 2 '--cut: "5" is not a range such as' rdvenc show.rdv --cut 5 -o no.rdv
  fails 2 "a range whose end comes after its start" rdvenc show.rdv --cut 3-2 -o no.rdv
  fails 2 "must be in order" rdvenc show.rdv --keep 3-4,1-2 -o no.rdv
  fails 2 "it is rdvenc that cuts" rdvdec show.rdv --cut 1-2 -o no.rdv
  fails 2 "excludes" rdvdec show.rdv --mask 8x8 --skip-existing
  fails 2 "excludes" rdvenc --join show.rdv show.rdv --mask 8x8 -o no.rdv
  assert [ ! -e no.rdv ]
  assert [ ! -e no.mkv ]
}

@test "the examples of the manual run" {
  ff -f lavfi -i color=s=1280x720:r=1:d=100 -f lavfi -i anullsrc=r=8000:d=100 -pix_fmt bgr0 -c:v rawvideo -c:a flac -f nut - |
    rdvenc -q - -o take.rdv
  examples docs/editing.md
  assert [ -s tutorial.mp4 ]
}
