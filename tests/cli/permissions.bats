#!/usr/bin/env bats
# Who may read the files and folders that the tools make.

load ../shell/workspace

setup() {
  umask 022
  enter_workspace
}

# Expects each of the paths to have the octal mode.
assert_mode() { # MODE PATH...
  local path
  for path in "${@:2}"; do
    assert_prints "$path: $1" stat -c '%n: %a' "$path"
  done
}

skip_without_acls() {
  touch ../acl
  setfacl -m u:1:r ../acl || skip "needs setfacl and a file system with ACLs"
}

# Copies "clip.raw" through every tool that writes a file.
assert_mode_of_copies() { # SOURCE_MODE WANTED_MODE
  rm -f a.*
  chmod "$1" clip.raw
  rdvenc clip.raw "${RAW[@]}" -o a.rdv
  rdvdec a.rdv
  rdvdec - -o a.nut <a.rdv
  rdvdec --salvage a.rdv -o a.2.rdv
  rdvplay --headless --screenshot a.png a.rdv
  assert_prints "a.2.rdv a.mkv a.nut a.png a.rdv clip.raw" files
  assert_mode "$2" a.*
}

@test "a copy is no more open than its source" {
  assert_mode_of_copies 600 600
  assert_mode_of_copies 640 640
  assert_mode_of_copies 444 644
  assert_mode_of_copies 777 644
  umask 077
  rdvenc clip.raw "${RAW[@]}"
  assert_mode 600 clip.rdv
}

@test "the most private of several sources counts" {
  make_clip
  chmod 644 clip.rdv
  install -m 600 clip.rdv private.rdv
  rdvenc --join clip.rdv private.rdv -o joined.rdv
  rdvdec clip.rdv --frames :3 -o f%02d.png
  rdvenc f%02d.png -o open.rdv
  chmod 600 f01.png
  rdvenc f%02d.png -o closed.rdv
  rdvdec clip.rdv private.rdv
  assert_mode 600 joined.rdv closed.rdv private.mkv
  assert_mode 644 open.rdv clip.mkv
}

@test "a playlist does not open up the files that it names" {
  make_talk
  chmod 600 talk.mkv
  printf '%s\n' 'ffconcat version 1.0' 'file talk.mkv' >list
  rdvenc list
  assert_mode 600 list.rdv
}

@test "recordings and copies of pipes are private" {
  rdvenc - "${RAW[@]}" -o pipe.rdv < <(cat clip.raw)
  rdvdec - -o pipe.mkv < <(cat pipe.rdv)
  start_display 64x48x24
  rdvrec --duration 0.1 -o screen.rdv
  rdvrec --duration 0.1 -o takes/
  assert_mode 600 pipe.rdv pipe.mkv screen.rdv
  assert_mode 700 takes
  assert_prints 600 stat -c %a takes/*
}

@test "new folders follow their sources" {
  make_clip
  mkdir -p in/a in/secret/b
  chmod 700 in/secret
  chmod 644 clip.rdv
  cp clip.rdv in/a
  cp clip.rdv in/secret/b
  rdvdec -r in -o out/
  assert_mode 755 out out/a out/secret/b
  assert_mode 700 out/secret

  chmod 600 clip.rdv
  rdvdec clip.rdv --frames 0 -o shots/new/%d.png
  assert_mode 700 shots shots/new
  assert_mode 600 shots/new/0.png
}

@test "an ACL never lets more users in" {
  skip_without_acls
  chmod 640 clip.raw
  mkdir team
  setfacl -d -m u:1:r team
  rdvenc clip.raw "${RAW[@]}" -o team/a.rdv
  assert_mode 600 team/a.rdv

  chmod 644 clip.raw
  setfacl -m u:1:- clip.raw
  rdvenc clip.raw "${RAW[@]}"
  assert_mode 600 clip.rdv
}

@test "another group gets only what everybody had" {
  ((EUID == 0)) || skip "only root can give a file to any group"
  chmod 640 clip.raw
  chgrp 1 clip.raw
  rdvenc clip.raw "${RAW[@]}"
  assert_mode 600 clip.rdv
}

@test "a replaced file keeps its owner, group, mode and ACL" {
  skip_without_acls
  echo old >with.rdv
  echo old >without.rdv
  chmod 640 with.rdv without.rdv
  setfacl -m u:2:r,g::- with.rdv
  setfacl -d -m u:3:r .
  if ((EUID == 0)); then chown 1:1 with.rdv without.rdv; fi
  start_display 64x48x24

  for name in with.rdv without.rdv; do
    getfacl -n "$name" >../before
    rdvenc clip.raw "${RAW[@]}" -fo "$name"
    assert_same_output getfacl -n "$name" --and cat ../before
    rdvenc - "${RAW[@]}" -fo "$name" < <(cat clip.raw)
    assert_same_output getfacl -n "$name" --and cat ../before
    rdvrec --duration 0.1 -fo "$name"
    assert_same_output getfacl -n "$name" --and cat ../before
  done
  assert_prints "clip.raw with.rdv without.rdv" files
}

@test "a file whose owner would change is not replaced" {
  ((EUID == 0)) || skip "only root can set up a file of another user"
  echo old >a.rdv
  chown 1:1 a.rdv
  chmod 666 a.rdv
  fails 1 "without changing its owner" setpriv --bounding-set=-chown rdvenc clip.raw "${RAW[@]}" -fo a.rdv
  assert_same_output cat a.rdv --and echo old
  assert_prints "a.rdv clip.raw" files
}
