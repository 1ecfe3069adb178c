#!/usr/bin/env bats
# The timestamps of frames, sound, chapters and subtitles survive encoding and export.

load ../shell/workspace

# These two print the timestamps of the frames on one line, in the source's time base.
stored_times() { rdvdec --framemd5 "$1" | awk -F', *' '!/^#/ {print $3}' | paste -sd' '; }
probed_times() { probe frame=pts -select_streams v "$1" | tr -dc '0-9 \n-' | xargs; }

first_packet_time() { # FILE STREAM
  probe packet=pts_time -select_streams "$2" "$1" | grep -oE '^-?[0-9.]+'
}

# Prints a transport stream of two seconds.
transport_stream() { # WxH START_SECONDS [FFMPEG_INPUT_OPTION...]
  ff -f lavfi -i "testsrc=s=$1:r=10:d=2" "${@:3}" -c:v libx264 -bf 0 -pix_fmt yuv420p -output_ts_offset "$2" -f mpegts -
}

# Makes "both.ts" of two streams end to end. The first starts at 1 s, and the second has larger pictures.
make_joined() { # START_OF_SECOND [FFMPEG_INPUT_OPTION...]
  transport_stream 64x48 1 "${@:2}" >both.ts
  transport_stream 96x64 "$@" >>both.ts
}

chapters() { probe chapter=start_time,end_time:chapter_tags=title "$1"; }
subtitle_packets() { probe packet=pts_time,duration_time,size -select_streams s "$1"; }

@test "a variable frame rate survives" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -vf "select='lt(n,2)+eq(n,25)'" -fps_mode passthrough -c:v ffv1 a.mkv
  rdvenc a.mkv
  assert_prints "0 100 2500" stored_times a.rdv
  for name in b.mkv b.nut b.mov b.avi b.apng; do
    assert_silent rdvdec -q a.rdv -o "$name"
    assert_prints "0.000000 0.100000 2.500000" probe frame=best_effort_timestamp_time "$name"
  done
  fails 0 "does not keep the times" rdvdec -q a.rdv -o b.raw
  run -0 --separate-stderr rdvdec a.rdv --at 2 --timestamps
  assert_report '.frame == 1'
}

@test "no frame is dropped for having the timestamp of the one before" {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=0.6 -vf 'setpts=floor(N/2)*2' -fps_mode passthrough -c:v ffv1 a.mkv
  assert_silent rdvenc -q a.mkv
  assert_silent rdvdec -q a.rdv -o b.mkv
  assert_prints "0 0 200 200 400 400" stored_times a.rdv
  assert_prints "0 0 200 200 400 400" probed_times b.mkv
  for name in b.nut b.mov b.avi; do
    fails 0 "needs rising timestamps" rdvdec -q a.rdv --verify -o "$name"
    run -0 --separate-stderr picture_hashes "$name"
    assert_line_count 6
  done
}

@test "the last frame keeps its duration" {
  ff -f lavfi -i testsrc=s=64x48:r=1:d=3 -final_delay 500 a.gif
  rdvenc a.gif
  info=$(rdvdec --info a.rdv)
  assert_contains "$info" "7.000 s"
  for name in b.mkv b.mov b.apng b.avi; do
    assert_silent rdvdec -q a.rdv -o "$name"
    report=$(rdvenc -f --json "$name")
    assert_regex "$report" '"duration":7\.0[,}]'
  done
  assert_prints 7.000000 probe format=duration b.mkv
  run -0 rdvdec a.rdv -o b.nut --verify
  assert_line --regexp "the last frame's duration$"
}

@test "a short step back in time is kept across a change of size" {
  make_joined 2.6
  run -0 rdvenc both.ts --verify
  refute_output --partial "moved"
  times=$(probed_times both.ts)
  assert_equal "$(wc -w <<<"$times")" 40
  assert_prints "$times" stored_times both.rdv
  picture_hashes both.ts >wanted
  stored_hashes both.rdv | cmp - wanted

  fails 0 "both.mkv, then both-2.mkv" rdvdec -q both.rdv --verify -o both.mkv
  picture_hashes both.mkv >exported
  picture_hashes both-2.mkv >>exported
  cmp exported wanted

  # Frames 20 and 21 lie before 1.8 s, yet come after the frame that shows then.
  for input in both.ts both.rdv; do
    run -0 --separate-stderr rdvenc --from 1.8 -fo part.rdv --json "$input"
    assert_report '.frames == 22'
  done
}

@test "a clock that starts again moves pictures and sound together" {
  make_joined 1 -f lavfi -i sine=d=2:r=48000
  run -0 rdvenc both.ts --verify
  assert_output --partial "clock starts again"
  duration=$(rdvdec --info --json both.rdv | jq .duration)
  assert_near "$duration" 4 0.15

  # The sound of the second half starts at 0 and lasts 2 s, as its pictures do.
  fails 0 "is split" rdvdec -q both.rdv
  start=$(probe stream=start_time -select_streams a both-2.mkv)
  assert_near "$start" 0 0.05
  seconds=$(ff -i both-2.mkv -f s16le - | wc -c | awk '{print $1 / 96000}')
  assert_near "$seconds" 2 0.05
}

@test "sound that starts before zero keeps its offset" {
  for b_frames in 0 2; do
    ff -y -f lavfi -i testsrc=s=64x48:r=10:d=1 -f lavfi -i sine=d=1:r=32000 -c:a aac -bf "$b_frames" a.mp4
    assert_prints -0.032000 first_packet_time a.mp4 a
    assert_silent rdvenc -qf -j1 a.mp4
    for name in b.mkv b.nut; do
      assert_silent rdvdec -qf a.rdv -o "$name"
      video=$(first_packet_time "$name" v)
      audio=$(first_packet_time "$name" a)
      assert_near "$(jq -n "$video - $audio")" 0.032 0.0001
    done
  done
}

@test "chapters and subtitles follow a cut" {
  make_talk
  cat >words.srt <<END
1
00:00:00,500 --> 00:00:01,500
first

2
00:00:02,000 --> 00:00:02,500
second
END
  chapter_metadata 0:800:one 800:3000:two >marks.txt
  ff -i talk.mkv -i words.srt -i marks.txt -map 0 -map 1 -map_chapters 2 -c copy a.mkv
  rdvenc a.mkv

  rdvdec a.rdv -o b.mkv
  assert_prints "0.000000,0.800000,one 0.800000,3.000000,two" chapters b.mkv
  assert_prints "0.500000,1.000000,5 2.000000,0.500000,6" subtitle_packets b.mkv

  rdvdec a.rdv --from 1 -fo b.mkv
  assert_prints "0.000000,2.000000,two" chapters b.mkv
  assert_prints "0.000000,0.500000,5 1.000000,0.500000,6" subtitle_packets b.mkv

  run -0 rdvdec a.rdv -o b.avi
  assert_output --partial "does not keep the chapters"

  ff -i a.mkv -an -c:v png -c:s mov_text c.mov
  rdvenc c.mov
  assert_silent rdvdec -q c.rdv --verify -o c.mkv
  assert_same_output ff -i c.mkv -f srt - --and ff -i c.mov -f srt -
}

# Exports at a constant rate, and prints the frames and all that the report says of them.
export_at_rate() { # INPUT RDVDEC_OPTION...
  rdvdec "$@" -f -o rate.nut --json | jq -c '[.frames, .duration, .raw_bytes, .output_frames, .notes, .warnings]'
  ff -i rate.nut -f framemd5 -
}

@test "a constant rate gives the same from a file, in which it skips frames, as from a pipe" {
  frame_ranges 0:3 2:3 2:3 3:12 11:12 11:12 11:12 12:30 29:30 >idle.raw
  rdvenc idle.raw "${RAW[@]}" --keyint 0.7
  local options flags
  for options in '--fps 1/2' '--fps 1' '--fps 3' '--fps 9' '--fps 25' '--fps 2 --from 0.35 --to 2.42' \
    '--fps 4/3 --frames 4:29' '--fps 3 --frames 1,5:9,20'; do
    read -ra flags <<<"$options"
    assert_same_output export_at_rate idle.rdv "${flags[@]}" --and piped idle.rdv export_at_rate - "${flags[@]}"
  done
  assert_same_output stored_frames idle.rdv --fps 1/2 --and frame_ranges 0:1 15:16
}
