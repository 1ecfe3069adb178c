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
  ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p -c:v ffv1 -c:a flac -frame_size 4608 talk.mkv
}
