#!/usr/bin/env bats
# The pointer and key events of "rdvrec --input", which xdotool makes on a private display.
# shellcheck disable=SC2154 # The functions of recorder.bash set $recorder and $window.

load ../shell/workspace
load recorder

setup() {
  enter_workspace
  start_display 320x200x24
}

# Records a click and the keys "pw".
record_password() { # FILE [RDVREC_OPTION...]
  rdvrec -qo "$@" --input all -- xdotool sleep 0.1 mousemove 5 6 click 1 key p w sleep 0.1
}

codecs_of() { rdvdec --info --json "$1" | jq -r '[.tracks[].codec] | join(",")'; }

@test "moves, buttons and the wheel come back in the picture's coordinates, and keys only on request" {
  rdvrec -qo a.rdv --region 100x80+20+30 --input pointer -- \
    xdotool sleep 0.1 mousemove 50 60 click 3 click 4 click 7 key a mousedown 1 mousemove 10 190 mouseup 1 click 8
  rdvdec --events a.rdv | jq -c 'del(.time, .frame) | map(.)' >events
  diff - events <<'END'
["move",30,30]
["button_down",30,30,"right"]
["button_up",30,30,"right"]
["wheel",30,30,0,-1]
["wheel",30,30,1,0]
["button_down",30,30,"left"]
["move",-10,160]
["button_up",-10,160,"left"]
["button_down",-10,160,"back"]
["button_up",-10,160,"back"]
END
  assert_prints rdv_pointer codecs_of a.rdv
  rdvrec -qo plain.rdv -- xdotool click 1 key a
  assert_prints "" codecs_of plain.rdv
}

@test "the places follow a window that moves" {
  show_terminal -geometry 20x5+40+50 -bw 0
  rdvrec -qo a.rdv --window "$window" --input pointer -- xdotool sleep 0.1 mousemove 45 57 click 1 sleep 0.5 \
    windowmove --sync "$window" 100 100 sleep 0.1 mousemove 103 104 click 1
  assert_events a.rdv 'map(select(.type == "button_down") | [.x, .y]) == [[5, 7], [3, 4]]'
}

@test "keys have their code, their name and their text, in any layout" {
  rdvrec -qo a.rdv --input all -- sh -ec 'xdotool sleep 0.1 key a shift+b ctrl+c Return sleep 0.5 type é
    sleep 0.5; setxkbmap de; sleep 0.5; xdotool key 29 sleep 0.1'
  rdvdec --events a.rdv | jq -c 'select(.type == "key_down") | [.key, .text]' >keys
  diff - keys <<'END'
["a","a"]
["Shift_L",null]
["B","B"]
["Control_L",null]
["c",null]
["Return",null]
["eacute","é"]
["z","z"]
END
  assert_events a.rdv 'first.code == 30 and last.code == 21 and (group_by(.type) | map(length)) == [8, 8]'
}

@test "an event lies within one frame of its effect" {
  xdotool mousemove 0 0
  local x moves=()
  for x in {1..12}; do moves+=(sleep 0.237 mousemove $((x * 20)) 50); done
  rdvrec -qo a.rdv --fps 20 --input pointer -- xdotool "${moves[@]}" sleep 0.2
  rdvdec --changed --timestamps a.rdv | jq -s '.[1:]' >effects
  # The frame of an event shows when it happens, so the next frame is the first that can show its effect. A recorder
  # that is late for a tick may show it in that very frame.
  assert_events a.rdv "length == 12 and ([., $(<effects)] | transpose | all(.[1].frame - .[0].frame | . == 0 or . == 1))"
}

@test "nothing from a pause or a stop is recorded, and no key stays stuck" {
  start_recording --input all
  xdotool keydown shift mousedown 1 sleep 0.05
  rdvrec --pause
  xdotool sleep 0.02 keyup shift mouseup 1 key s e c keydown ctrl click 3 sleep 0.02
  rdvrec --resume
  xdotool sleep 0.02 keyup ctrl key x
  await_new_frame
  kill -STOP "$recorder"
  xdotool sleep 0.1 key r e t sleep 0.1
  kill -CONT "$recorder"
  await_new_frame
  xdotool keydown alt sleep 0.1
  finish_recording
  rdvdec --events a.rdv | jq -c 'select(.type != "mark") | [.type, .key // .button, .implied]' | sort >events
  diff - events <<'END'
["button_down","left",null]
["button_up","left",true]
["key_down","Alt_L",null]
["key_down","Shift_L",null]
["key_down","x",null]
["key_up","Alt_L",true]
["key_up","Shift_L",true]
["key_up","x",null]
END
}

@test "a cut holds the keys that are down at its start, and nothing from outside it" {
  rdvrec -qo a.rdv --input all --keyint 0.25 -- \
    xdotool sleep 0.1 keydown ctrl key F5 sleep 0.6 key F6 sleep 0.6 key F7 keyup ctrl sleep 0.1
  local from to
  from=$(rdvdec --events a.rdv | jq -s 'map(select(.key == "F5")) | last.time + 0.01')
  to=$(rdvdec --events a.rdv | jq -s 'map(select(.key == "F7")) | first.time - 0.01')
  rdvenc -q a.rdv --from "$from" --to "$to" -o part.rdv --verify
  local expected='[["key_down", "Control_L", true], ["key_down", "F6", null], ["key_up", "F6", null], ["key_up", "Control_L", true]]'
  assert_events part.rdv "map([.type, .key, .implied]) == $expected and first.time < 0.002"
  assert_events a.rdv "map([.type, .key, .implied]) == $expected" --from "$from" --to "$to"
  assert_equal "$(grep -caP '\x02F[57]\x00' part.rdv)" 0
  assert [ "$(grep -caP '\x02F[57]\x00' a.rdv)" -gt 0 ]

  rdvenc -q --join --no-gaps part.rdv a.rdv -o joined.rdv
  assert_events joined.rdv 'map(select(.key == "Control_L") | .type) == ["key_down", "key_up", "key_down", "key_up"]'
}

@test "a file with keys is readable only by its owner, whatever it replaces or is made from" {
  umask 022
  touch a.rdv old.rdv
  record_password a.rdv -f
  record_password - >redirected.rdv
  cp --no-preserve=mode a.rdv open.rdv
  rdvenc -q open.rdv -fo old.rdv
  rdvenc -q --join --no-gaps open.rdv open.rdv -o joined.rdv
  rdvdec -q --salvage open.rdv -o salvaged.rdv
  rdvdec -q open.rdv -o exported.mkv
  rdvenc -q open.rdv --no-keys -o stripped.rdv
  assert_equal "$(stat -c %a a.rdv redirected.rdv old.rdv joined.rdv salvaged.rdv exported.mkv | uniq)" 600
  assert_equal "$(stat -c %a stripped.rdv)" 644

  rdvenc -q exported.mkv -o back.rdv
  assert_same_output rdvdec --events a.rdv --and rdvdec --events back.rdv
}

@test "keys and pointer events are stripped without encoding again" {
  record_password a.rdv -c rle
  rdvenc -q a.rdv --no-keys -o pointer.rdv --verify
  rdvenc -q a.rdv --no-input -o none.rdv
  assert_prints rdv_pointer codecs_of pointer.rdv
  assert_prints "" codecs_of none.rdv
  assert_events pointer.rdv 'map(.type) == ["move", "button_down", "button_up"]'
  assert_same_output rdvdec --timestamps a.rdv --and rdvdec --timestamps none.rdv
  run -0 rdvdec --info --json none.rdv
  assert_report '.codec == "rle"'
  rdvenc -q --join --no-gaps --no-input a.rdv none.rdv -o joined.rdv

  run -0 rdvdec a.rdv -o a.mp4
  refute_output --partial rdv_keys
  assert_equal "$(probe stream=codec_type a.mp4)" video
  fails 2 "--with-keys needs .html or .mkv" rdvdec a.rdv -fo a.mp4 --with-keys
}

@test "viewers get the marks and the pointer, and the keys only on request" {
  local option host port token connection
  for option in --quiet --with-keys; do
    start_recording --serve 0 --input all "$option"
    IFS=:/ read -r host port token < <(grep -oP 'tcp://\K127\.0\.0\.1:.*' log)
    exec {connection}<>"/dev/tcp/$host/$port"
    echo "RDV1 $token" >&"$connection"
    read -ru "$connection"
    cat <&"$connection" >"seen$option.rdv" 3>&- &
    await test -s "seen$option.rdv"
    xdotool click 1 key p
    await_new_frame
    finish_recording
    wait $!
  done
  assert_events seen--quiet.rdv 'map(.type) | unique == ["button_down", "button_up", "mark"]'
  assert_events seen--with-keys.rdv 'map(.type) | unique == ["button_down", "button_up", "key_down", "key_up", "mark"]'
}

@test "where there are no input events to be had, --input is an error and leaves no file" {
  fails 2 "must be pointer or all" rdvrec --input keys
  fails 2 "excludes" rdvrec --input all --gl -- glxgears
  start_display 64x48x24 -extension RECORD
  fails 1 "the X server lacks the RECORD extension" rdvrec -o a.rdv --input pointer
  assert [ ! -e a.rdv ]
}
