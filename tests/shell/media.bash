# shellcheck shell=bash
# Makes test clips, and reads files with FFmpeg, which is the independent judge of what the tools write.

# shellcheck disable=SC2034 # The tests use these.
RAW=(--raw 64x48:bgr0@10) FRAME_BYTES=$((64 * 48 * 4))

ff() { ffmpeg -nostdin -v error "$@"; }

# Prints ffprobe's values on one line.
probe() { # ENTRIES FILE
  ffprobe -v error -of csv=p=0 -show_entries "$@" | sed '/^$/d; s/,$//' | paste -sd' '
}

# Prints the bare pixels of a file.
rgb() { # FILE [PIX_FMT]
  ff -i "$1" -f rawvideo -pix_fmt "${2:-rgb24}" -
}

# Reduces framemd5 text to the size and the MD5 of each packet, and fails if there is none.
hashes() { awk -F', *' '!/^#/ {print $5, $6; found = 1} END {exit !found}'; }
picture_hashes() { ff -i "$1" -map 0:V:0 -fps_mode passthrough -noautoscale -f framemd5 - | hashes; }
audio_hashes() { ff -i "$1" -map 0:a -c copy -f framemd5 - | hashes; }

# Prints those frames of "clip.raw". Each row is grey, except that row N of frame N is noisy.
frames() { # FIRST END
  perl -e 'for $frame ($ARGV[0] .. $ARGV[1] - 1) { for $row (0 .. 47) {
    $at = ($frame * 48 + $row) * 256;
    print $row == $frame ? pack("C*", map { $_ % 4 == 3 ? 0 : int($_ * $_ / 7) % 256 } $at .. $at + 255)
                         : pack("C4", $row, $row, $row, 0) x 64 } }' "$1" "$2"
}

# Makes "clip.rdv" with a key frame each second. Its codec is RDVideo, in which the three seconds have about one size.
make_clip() { rdvenc clip.raw "${RAW[@]}" -c rdvideo --keyint 1; }

# Makes "talk.mkv": 30 frames of FFV1 in 3 s, with FLAC.
make_talk() {
  ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p -c:v ffv1 \
    -c:a flac -frame_size 4608 talk.mkv
}

# Prints these ranges of frames of "clip.raw", one after the other.
frame_ranges() { # FIRST:END...
  local range
  for range; do frames "${range%:*}" "${range#*:}"; done
}

# Prints the bare pixels of an .rdv file.
stored_frames() { # FILE [RDVDEC_OPTION...]
  rdvdec "$@" --format raw -o -
}

# Prints what picture_hashes prints, but for an .rdv file.
stored_hashes() { rdvdec --framemd5 "$1" | hashes; }

# Prints the numbers of the key frames of an .rdv file.
key_frames() { rdvdec --timestamps "$1" | jq 'select(.key).frame' | paste -sd' '; }

# Prints the codec of each run of frames.
codecs() { rdvdec --info --json "$1" | jq -r '.segments[].codec' | paste -sd' '; }

file_size() { stat -c %s "$1"; }

# Prints the offset at which the text first occurs in the file, and fails if it does not occur.
offset_of() { # TEXT FILE
  perl -0777 -ne 'BEGIN { $text = shift } $at = index $_, $text; print $at; exit($at < 0)' "$1" "$2"
}

# Replaces LENGTH bytes of the file with the bytes that HEX spells. A LENGTH of 0 inserts them.
splice_bytes() { # FILE OFFSET LENGTH HEX
  perl -0777 -pi -e 'BEGIN { ($at, $length, $hex) = splice @ARGV, 1 } substr($_, $at, $length) = pack "H*", $hex' "$@"
}

# Inverts one bit of a byte, by default the lowest. A negative offset counts from the end of the file.
flip_bit() { # FILE OFFSET [BIT]
  perl -0777 -pi -e 'BEGIN { ($at, $bit) = splice @ARGV, 1 } substr($_, $at, 1) ^= chr(1 << $bit)' "$1" "$2" "${3:-0}"
}

flip_middle_bit() { flip_bit "$1" $(($(file_size "$1") / 2)); }

# Copies a video and marks the copy as rotated. FFmpeg 5 lacks the first form, and later versions ignore the second.
copy_with_rotation() { # DEGREES SOURCE COPY
  ff -display_rotation "$1" -i "$2" -c copy -y "$3" || ff -i "$2" -c copy -metadata:s:v "rotate=$1" -y "$3"
}

# Prints these chapters in FFmpeg's metadata format. The times are in milliseconds.
chapter_metadata() { # START:END:TITLE...
  local chapter start end title
  echo ';FFMETADATA1'
  for chapter; do
    IFS=: read -r start end title <<<"$chapter"
    printf '[CHAPTER]\nTIMEBASE=1/1000\nSTART=%s\nEND=%s\ntitle=%s\n' "$start" "$end" "$title"
  done
}
