#pragma once

#include <optional>

#include "media/output/sink_kinds.h"
#include "media/output/video_encoder.h"

// Chooses the video encoder, its options and its pixel format for each kind of export. Sink uses it for the main video,
// and media/tracks/video_track.h for further video streams. The pixel format always holds the given pictures exactly;
// a lossy conversion, as for sharing, must come before. docs/media.md lists the choices.
namespace rdv {

// Returns nothing if the kind has no pixel format that holds such pictures exactly.
std::optional<VideoCoding> findCoding(SinkKind kind, const PictureFormat& format);
// Does the same, but throws ErrorKind::kFailed if there is none. The message says what would work.
VideoCoding codingFor(SinkKind kind, const PictureFormat& format);

}  // namespace rdv
