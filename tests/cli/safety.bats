#!/usr/bin/env bats
# No tool loses a file that exists or is being recorded, and what a tool reports as written is on the disk.

load ../shell/workspace
load recording

# Records a pipe into "live.rdv" as $recorder, sends it "clip.raw" and waits until the file has the frames.
# The recorder's report goes to "../json" and its messages to "../log".
start_recording() {
  mkfifo ../pipe
  exec 5<>../pipe
  rdvenc - "${RAW[@]}" -fo live.rdv --json <../pipe >../json 2>../log 3>&- 5>&- &
  recorder=$!
  cat clip.raw >&5
  await has_frames live.rdv 29
}

# Sends "clip.raw" a second time, closes the pipe and expects the recorder to exit with the code.
finish_recording() { # CODE
  cat clip.raw >&5
  exec 5>&-
  assert_job_exits "$1" "$recorder"
}

assert_whole_recording() { # FILE
  assert_same_output stored_frames "$1" --and cat clip.raw clip.raw
}

is_another_file() { # PATH OLD_INODE
  test "$(stat -c %i "$1")" -ne "$2"
}

# Expects the command to create, sync and rename files and to print its summary in that order.
# "part" stands for the hidden name that a file has until it is complete.
assert_disk_calls() { # CALLS COMMAND...
  local calls
  ASAN_OPTIONS=detect_leaks=0 strace -fy -o ../trace -e trace=%file,fsync,fdatasync,write "${@:2}"
  calls=$(sed -nE \
    -e 's/\.rdv-[0-9a-f]+\.part/part/' \
    -e 's/.*sync\([0-9]+<[^>]*\/([^>]*)>.*/sync:\1/p' \
    -e 's/.* rename.*"part".*|.* rename.*\/part".*/rename/p' \
    -e 's/.*part", .*O_CREAT.*, (0[0-7]+).*/create:\1/p' \
    -e 's/.*write\(2.* -> .*/summary/p' ../trace | uniq | paste -sd' ')
  assert_equal "$calls" "$1"
}

@test "no tool overwrites a running recording" {
  make_clip
  start_display 64x48x24
  start_recording
  ln -s live.rdv link
  fails 1 "is being recorded" rdvenc clip.rdv -fo live.rdv
  fails 1 "is being recorded" rdvenc - "${RAW[@]}" -fo link < <(cat clip.raw)
  fails 1 "is being recorded" rdvenc --join clip.rdv clip.rdv -fo live.rdv
  fails 1 "is being recorded" rdvdec clip.rdv --format nut -fo live.rdv
  fails 1 "is being recorded" redirected live.rdv rdvdec clip.rdv -o -
  fails 1 "is being recorded" rdvrec --duration 1 -fo live.rdv
  finish_recording 0
  assert_whole_recording live.rdv
}

@test "a conversion spares a recording that started after it" {
  make_clip
  start_display 64x48x24
  mkfifo slow
  exec 5<>slow
  head -c -100 clip.rdv >&5 3>&- &
  rdvdec slow --format nut -fo live.rdv 2>../log 3>&- 5>&- &
  converter=$!
  await compgen -G '.rdv-*'

  rdvrec -o live.rdv 3>&- 5>&- &
  await test -s live.rdv
  tail -c 100 clip.rdv >&5
  exec 5>&-
  assert_job_exits 1 "$converter"
  assert_contains "$(<../log)" "is being recorded"
}

@test "the --info flag describes a running recording" {
  start_recording
  info=$(rdvdec --info live.rdv)
  assert_contains "$info" "being recorded"
  run -0 --separate-stderr rdvdec --info --json live.rdv
  assert_report '.recording == true'
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"
  run -3 rdvdec --info live.rdv
}

@test "a deleted recording is saved again at once" {
  start_recording
  rm live.rdv
  await grep "live.rdv was deleted" ../log
  finish_recording 0
  assert_whole_recording live.rdv
  assert_contains "$(<../json)" "was deleted"
}

@test "a replaced recording goes on beside the file that replaced it" {
  start_recording
  echo other >new
  mv new live.rdv
  await grep "was replaced" ../log
  finish_recording 1
  assert_contains "$(<../log)" "the recording is in live-recovered.rdv"
  assert_same_output cat live.rdv --and echo other
  assert_whole_recording live-recovered.rdv
}

@test "a renamed recording goes on under its new name" {
  start_recording
  mv live.rdv moved.rdv
  await grep "was renamed" ../log
  finish_recording 0
  assert_prints "clip.raw moved.rdv" files
  assert_whole_recording moved.rdv
}

@test "a truncated recording fails at once" {
  start_recording
  truncate -s 0 live.rdv
  await grep "another program has overwritten the recording" ../log
  assert_job_exits 1 "$recorder"
}

@test "a damaged pipe replaces nothing" {
  make_clip
  cp clip.rdv ../old
  size=$(file_size clip.rdv)
  run -3 --separate-stderr rdvenc - -fo clip.rdv < <(head -c $((size / 2)) clip.rdv)
  assert_stderr_contains "is kept as clip-new.rdv"
  cmp clip.rdv ../old
  stored_frames clip-new.rdv >pixels
  cmp -n $((10 * FRAME_BYTES)) pixels clip.raw
}

@test "a file can be piped onto itself" {
  rdvenc clip.raw "${RAW[@]}" -c rle
  inode=$(stat -c %i clip.rdv)
  size=$(file_size clip.rdv)
  # The second half is read only after the recording has taken the name.
  # shellcheck disable=SC2094 # Reading and writing one file is the subject of this test.
  {
    head -c $((size / 2))
    await is_another_file clip.rdv "$inode"
    cat
  } <clip.rdv | rdvenc - -fo clip.rdv
  assert_same_output stored_frames clip.rdv --and cat clip.raw
  assert_prints "clip.raw clip.rdv" files
}

@test "SIGKILL loses neither the recording nor the file that it replaces" {
  printf old >live.rdv
  start_recording
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"
  assert_unfinished_with_frames live.rdv 29
  assert_same_output cat live-old.rdv --and printf old
}

@test "rdvrec replaces a file only once it has written a frame" {
  printf old >a.rdv
  start_display 64x48x24
  run -1 with_ulimit -f 0 rdvrec -fo a.rdv
  assert_same_output cat a.rdv --and printf old

  rdvrec -fo a.rdv 3>&- &
  recorder=$!
  await rdvdec --info a.rdv
  kill -KILL "$recorder"
  assert_job_exits 137 "$recorder"
  assert_prints "a.rdv clip.raw" files
}

@test "writing through a dangling link needs -f" {
  ln -s elsewhere a.rdv
  fails 1 "a.rdv: already exists" rdvenc clip.raw "${RAW[@]}" -o a.rdv
  assert_prints "a.rdv clip.raw" files
  rdvenc clip.raw "${RAW[@]}" -fo a.rdv
  test -s elsewhere
}

@test "the -f flag replaces only those further parts that an export made" {
  rdvenc clip.raw "${RAW[@]}" -o a.rdv
  rdvenc clip.raw --raw 32x48:bgr0@10 -o b.rdv
  rdvenc --join a.rdv b.rdv -o x.rdv
  printf mine >x-2.mkv
  fails 1 "x-2.mkv: already exists" rdvdec -f x.rdv
  assert_same_output cat x-2.mkv --and printf mine

  setfattr -n user.test -v 1 x-2.mkv || skip "needs extended attributes"
  rm x-2.mkv
  rdvdec x.rdv
  rdvdec -f x.rdv
}

@test "resuming skips neither an empty export nor a file with a hole" {
  make_clip
  touch clip.mkv
  run -0 --separate-stderr rdvdec clip.rdv -f --skip-existing --json
  assert_report '.status == "ok"'

  size=$(file_size clip.rdv)
  dd if=/dev/zero of=clip.rdv bs=1 seek=$((size / 2)) count=512 conv=notrunc status=none
  fails 1 "is not skipped" rdvenc clip.raw "${RAW[@]}" --skip-existing
  rdvenc clip.raw "${RAW[@]}" -f --skip-existing
  rdvdec --verify clip.rdv
}

@test "files and folders are synced before success is reported" {
  strace -o /dev/null true || skip "needs strace"
  chmod 600 clip.raw
  assert_disk_calls "sync:work sync:a create:0600 sync:part rename sync:b summary" \
    rdvenc clip.raw "${RAW[@]}" -o a/b/

  mv a/b/clip.rdv .
  chmod 644 clip.rdv
  echo old >old.mkv
  chmod 666 old.mkv
  assert_disk_calls "create:0600 sync:part rename sync:work summary" \
    rdvdec clip.rdv -fo old.mkv
  assert_disk_calls "create:0644 rename create:0644 rename sync:a sync:0.png sync:1.png summary" \
    rdvdec clip.rdv --frames :2 -o a/%d.png
  assert_disk_calls "create:0600 rename sync:a sync:c.rdv summary" \
    rdvenc - "${RAW[@]}" -o a/c.rdv < <(cat clip.raw)
}
