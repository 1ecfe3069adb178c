#pragma once

#include <span>
#include <vector>

#include "codec/screen/encode/plane_encoder.h"

// The part of the encoder that the CPU and GPU versions share above the passes. It codes analysed frames plane after
// plane on a backend, and assembles their packets.
namespace rdv::screen {

// Returns the tuning for these settings. Very large pictures get fewer reference slots, so that those take at most a
// quarter of a decoder's default memory.
Tuning tuningFor(const Geometry& geometry, const EncoderSettings& settings);
// Returns the size of arena in which any one frame fits.
size_t maxArenaBytes(const Geometry& geometry);

class PictureEncoder {
 public:
  PictureEncoder(EncodeBackend& backend, const Geometry& geometry, const Tuning& tuning, const Capacity& capacity);

  // Codes any number of frames. Repeats never reach the backend, and so take none of its capacity.
  void encode(const PictureView& before, std::span<const AnalysedFrame> frames);
  // Gives the sink a packet for each frame. The frames must be those of the last call to `encode`.
  void deliver(std::span<const AnalysedFrame> frames, const PacketSink& sink);

 private:
  Block arena_;
  std::vector<PlaneEncoder> planes_;
  // These three have an element for each frame that is not a repeat. `coded_` has such a list for each plane.
  std::vector<AnalysedFrame> codedFrames_;
  std::vector<std::vector<CodedPlane>> coded_;
  std::vector<std::vector<uint8_t>> packets_;
};

}  // namespace rdv::screen
