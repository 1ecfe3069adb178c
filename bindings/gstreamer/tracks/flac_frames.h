#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Reads and rewrites the headers of FLAC frames (RFC 9639, section 9.1).
namespace rdv::gst {

// Returns 0 if the header is not valid.
int64_t flacSamples(std::span<const uint8_t> frame);

// Returns the frame as one of a stream with blocks of any size, in which `firstSample` samples come before it. A frame
// whose header is not valid is returned as it is.
//
// Cuts and joins leave short frames and jumps in the numbering. FFmpeg ignores both, but GStreamer's parser would get
// the times wrong, and libFLAC would fill each jump with silence.
std::vector<uint8_t> renumberFlacFrame(std::span<const uint8_t> frame, uint64_t firstSample);

}  // namespace rdv::gst
