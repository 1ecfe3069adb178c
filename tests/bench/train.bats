#!/usr/bin/env bats
# The programs that train the start tables of the screen codec and the start values of the archive codec.

load ../shell/workspace

setup() {
  enter_workspace
  golden=$RDV_SOURCES/testdata/golden
}

# Prints the strings of a table of levels, one on each line.
level_strings() { # FILE
  grep -v '^//' "$1" | grep -o '"[^"]*"' | tr -d '"'
}

# Prints the number from the line of the file "report" that has these words.
reported() { # WORDS
  grep -F "$1" report | grep -oE '[0-9]+$'
}

@test "the trained table has a legal level for each token of each context" {
  train_start_tables "$golden/screen-bgr0.rdv" >trained.inc
  run -1 grep -vE '^(// [A-Za-z]+|("[0-9a-v]+", ?)+)$' trained.inc
  level_strings trained.inc | awk '{ print length }' >trained.lengths
  level_strings "$RDV_SOURCES/codec/screen/format/start_levels.inc" | awk '{ print length }' >released.lengths
  assert_equal "$(wc -l <trained.lengths)" 1278
  cmp trained.lengths released.lengths
}

@test "trained tables code their own clip in fewer bits than flat or released ones" {
  train_start_tables "$golden/screen-bgr0.rdv" 2>report >trained.inc
  assert [ "$(reported trained)" -gt 0 ]
  assert [ "$(reported trained)" -lt "$(reported "format's")" ]
  assert [ "$(reported trained)" -lt $(($(reported flat) / 2)) ]
}

@test "in most contexts that occur, the trained and the released table favour the same token" {
  train_start_tables "$golden/screen-bgr0.rdv" >trained.inc
  level_strings trained.inc >trained
  level_strings "$RDV_SOURCES/codec/screen/format/start_levels.inc" >released
  paste trained released | LC_ALL=C awk '
    function favourite(levels, i, best) {
      best = 1
      for (i = 2; i <= length(levels); ++i) if (substr(levels, i, 1) > substr(levels, best, 1)) best = i
      return best
    }
    $1 ~ /[^0]/ { ++occur; agree += favourite($1) == favourite($2) }
    END { print agree " of " occur; exit !(occur > 100 && agree > occur / 2) }'
}

@test "training depends on the frames and not on the codec that stores them" {
  assert_same_output train_start_tables "$golden/rle-bgr0.rdv" --and train_start_tables "$golden/rdvideo-bgr0.rdv"
}

@test "the tokens of several recordings add up, even if one changes its size" {
  train_start_tables "$golden/screen-resized.rdv" 2>report >trained.inc
  local once
  once=$(reported tokens)
  assert [ "$once" -gt 0 ]
  train_start_tables "$golden/screen-resized.rdv" "$golden/screen-resized.rdv" 2>report >trained.inc
  assert_equal "$(reported tokens)" $((2 * once))
}

@test "training fails without a whole recording" {
  fails 2 usage train_start_tables
  fails 1 "clip.raw: not an .rdv file" train_start_tables clip.raw
  head -c 2000 "$golden/screen-bgr0.rdv" >cut.rdv
  fails 1 unfinished train_start_tables cut.rdv
}

@test "training archive gives as many start values as the format has, and lowers the size" {
  train_start_values "$golden/screen-bgr0.rdv" 2>report >trained.inc
  run -1 grep -vE '^(-?[0-9]+,)+$' trained.inc
  assert_equal "$(tr -cd , <trained.inc | wc -c)" "$(tr -cd , <"$RDV_SOURCES/codec/archive/model/start_values.inc" | wc -c)"
  (($(reported "round 6") < $(reported "round 1")))
}
