#!/usr/bin/env bats
# How the tools treat files, pipes, devices and terminals, and what is left when a write fails or a signal arrives.

load ../shell/workspace

@test "nothing is overwritten without force" {
  echo old >clip.rdv
  fails 1 "clip.rdv: already exists" rdvenc clip.raw "${RAW[@]}"
  fails 1 "clip.rdv: already exists" piped clip.raw rdvenc - "${RAW[@]}" -o clip.rdv
  assert_prints old cat clip.rdv
  rdvenc clip.raw "${RAW[@]}" -f
  fails 1 "clip.raw: already exists" rdvdec clip.rdv -o clip.raw
}

@test "an input is never overwritten" {
  ln -s clip.raw soft
  ln clip.raw hard
  cp clip.raw own.rdv
  fails 1 "an input" rdvenc clip.raw "${RAW[@]}" -f -o soft
  fails 1 "an input" rdvenc clip.raw "${RAW[@]}" -f -o hard
  fails 1 "an input" redirected clip.raw rdvenc clip.raw "${RAW[@]}" -o -
  fails 1 "an input" rdvenc own.rdv "${RAW[@]}" -f -o ./own.rdv
  fails 1 "an input" rdvenc - "${RAW[@]}" -fo own.rdv <./own.rdv
  frames 0 30 | cmp - own.rdv
  frames 0 30 | cmp - clip.raw
}

@test "two inputs never share an output" {
  frames 0 1 >clip.bin
  fails 1 "another input" rdvenc -qf "${RAW[@]}" clip.raw clip.bin
  stored_frames clip.rdv | cmp - clip.raw
}

@test "a full disk leaves the old file and nothing else" {
  make_clip
  echo old >old
  fails 1 "old: cannot write" with_ulimit -f 1 rdvenc clip.raw "${RAW[@]}" -c rdvideo -fo old
  fails 1 "old: cannot write" with_ulimit -f 1 rdvdec clip.rdv --format nut -fo old
  assert_prints old cat old
  assert_prints "clip.raw clip.rdv old" files

  fails 1 "No space" rdvenc clip.raw "${RAW[@]}" -o /dev/full
  fails 1 "No space" rdvdec clip.rdv -o /dev/full
  fails 1 "No space" redirected /dev/full rdvdec clip.rdv --framemd5
  fails 1 "No space" redirected /dev/full rdvdec clip.rdv --info
}

@test "named pipes and devices are written in place" {
  mkfifo pipe
  cat pipe >got.rdv 3>&- &
  reader=$!
  rdvenc clip.raw "${RAW[@]}" -o pipe
  wait "$reader"
  assert [ -p pipe ]

  cat got.rdv 3>&- >pipe &
  rdvdec pipe --format raw -o /dev/stdout >got.raw
  cmp got.raw clip.raw

  rdvenc clip.raw "${RAW[@]}" -o /dev/null
  rdvdec got.rdv -o /dev/null
  assert [ -c /dev/null ]
}

# Runs the command with a reader that leaves after ten bytes, and returns the command's status.
with_impatient_reader() { # COMMAND...
  "$@" | head -c 10 >/dev/null
}

@test "a reader that leaves ends the tool quietly" {
  make_clip
  run -141 with_impatient_reader rdvdec clip.rdv -o -
  assert_output ''
  run -141 with_impatient_reader rdvenc /dev/urandom "${RAW[@]}" -o -
  assert_output ''
}

@test "awkward names work" {
  make_talk
  for stem in "22:57:44 録画 100%d" -dash pipe:0 $'bad\xff'; do
    cp -- talk.mkv "$stem.MKV"
    rdvenc --json "$stem.MKV"
    rdvdec --verify -o "$stem.nut" -- "$stem.rdv"
    assert [ -f "$stem.rdv" ]
    assert [ -f "$stem.nut" ]
  done
}

@test "standard input is read only when a dash names it" {
  cp clip.raw b.raw
  # A tool that read its standard input would swallow the second name.
  printf '%s\n' b clip | while read -r stem; do
    rdvenc "${RAW[@]}" "$stem.raw"
    rdvdec "$stem.rdv"
  done
  assert_prints "b.mkv b.raw b.rdv clip.mkv clip.raw clip.rdv" files
}

@test "a terminal gets progress but no binary data" {
  command -v script || skip "needs script(1) for a terminal"
  run -2 --separate-stderr script -qec "rdvenc clip.raw ${RAW[*]} -o -" /dev/null
  assert_output --partial terminal

  # The input stays open until the output has begun, so that there is time to draw the progress.
  mkfifo input
  {
    cat clip.raw
    await test -s a.rdv
    cat clip.raw
  } 3>&- >input &
  run -0 --separate-stderr script -qec "rdvenc - ${RAW[*]} -o a.rdv <input" /dev/null
  assert_output --regexp $'\r''a.rdv: recording 0:0., [0-9]+ frames?, [0-9.]+ (bytes|kB); Ctrl-C'
}

assert_signal_leaves_nothing() { # SIGNAL CODE
  local held decoder
  # The pipe stays open without its last bytes, so the export cannot finish.
  mkfifo pipe
  exec {held}<>pipe
  head -c -100 clip.rdv >&"$held" 3>&- &
  rdvdec pipe -o x.mkv 3>&- &
  decoder=$!
  await compgen -G '.rdv-*'
  rm pipe
  kill "-$1" "$decoder"
  assert_job_exits "$2" "$decoder"
  exec {held}>&-
  assert_prints "clip.raw clip.rdv" files
}

@test "a signal aborts a conversion and leaves nothing" {
  make_clip
  assert_signal_leaves_nothing INT 130
  assert_signal_leaves_nothing TERM 143
  assert_signal_leaves_nothing HUP 129
}

@test "a signal aborts an export that nobody reads" {
  make_clip
  mkfifo pipe
  exec {held}<>pipe
  rdvdec clip.rdv -o pipe 3>&- &
  decoder=$!
  head -c 1 <&"$held" >/dev/null
  kill "$decoder"
  assert_job_exits 143 "$decoder"
}

@test "every kind of export reports a failed write" {
  make_talk
  rdvenc talk.mkv
  rdvenc clip.raw "${RAW[@]}"
  for format in mkv nut mov avi apng png y4m raw mp4 webm gif; do
    input=talk.rdv
    if [[ $format == *png ]]; then input=clip.rdv; fi # PNG cannot hold YUV.
    fails 1 "/dev/full: cannot write: No space" rdvdec "$input" --format "$format" --frames 0 -o /dev/full
    if [[ $format != png ]]; then
      fails 1 "out: cannot write: File too large" with_ulimit -f 1 rdvdec "$input" --format "$format" -o out
    fi
  done
  assert_prints "clip.raw clip.rdv talk.mkv talk.rdv" files
}
