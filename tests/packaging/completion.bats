#!/usr/bin/env bats
# The completion for bash and the man page, which each tool makes from its flags.

load ../shell/workspace

setup() {
  enter_workspace
  mkdir sub bin
  touch 'so long.rdv' shot.png movie.mkv bin/glxgadget
  chmod +x bin/glxgadget

  local tool
  for tool in rdvenc rdvdec rdvplay rdvrec; do
    "$tool" --help-bash >>rc
  done
  printf 'PATH=%q\nunset HISTFILE\n' "$PWD/bin" >>rc
}

# Types the text and a Tab into an interactive bash, and expects those words on the line.
assert_completes() { # TYPED COMPLETED
  rm -f line
  # Ctrl-A moves to the start of the line, where an echo is put in front of the words.
  printf '%s\t\001>line echo \nexit\n' "$1" >typed
  INPUTRC=/dev/null TERM=dumb bash --rcfile rc -i <typed
  assert_equal "$(<line)" "$2"
}

@test "the tools that read only .rdv files offer only those and folders" {
  assert_completes 'rdvplay so' 'rdvplay so long.rdv'
  assert_completes 'rdvplay so\ l' 'rdvplay so long.rdv'
  assert_completes 'rdvplay sh' 'rdvplay sh'
  assert_completes 'rdvdec --verify su' 'rdvdec --verify sub/'
  assert_completes 'rdvenc mo' 'rdvenc movie.mkv'
}

@test "a flag offers files only if it takes one" {
  assert_completes 'rdvdec --against mo' 'rdvdec --against movie.mkv'
  assert_completes 'rdvdec --output=mo' 'rdvdec --output=movie.mkv'
  assert_completes 'rdvdec --format=mo' 'rdvdec --format=mov'
  assert_completes 'rdvenc --from mo' 'rdvenc --from mo'
  assert_completes 'rdvrec --audio mo' 'rdvrec --audio mo'
  assert_completes 'rdvrec --audio --sel' 'rdvrec --audio --select'
}

@test "a command follows the two dashes" {
  assert_completes 'rdvrec --gl -- glxg' 'rdvrec --gl -- glxgadget'
  assert_completes 'rdvrec -- glxgadget mo' 'rdvrec -- glxgadget movie.mkv'
}

@test "only the player's man page lists keys" {
  run -0 --separate-stderr rdvplay --help-man
  assert_output --partial ".SH KEYS"
  assert_output --partial "5 s back, forward"
  run -0 --separate-stderr rdvenc --help-man
  refute_output --partial KEYS
}

@test "a second way to call a tool stands in the synopsis of its man page" {
  run -0 --separate-stderr rdvbench --help-man
  assert_line --partial 'rdvbench \- Measures size and speed'
  assert_output --partial $'.br\nrdvbench \\-\\-transfers [CLIP...] [OPTION...]\n.SH DESCRIPTION'
}
