#pragma once

#include <span>
#include <vector>

#include "codec/screen/encode/plane_encoder.h"

namespace rdv::screen {

// Very large pictures get fewer slots, which then take at most a quarter of a decoder's default memory.
Tuning tuningFor(const Geometry& geometry, Effort effort);
size_t mostArenaBytes(const Geometry& geometry);

// Codes surveyed frames on a machine, plane after plane, and puts their packets together.
class PictureEncoder {
 public:
  PictureEncoder(EncodeBackend& machine, const Geometry& geometry, const Tuning& tuning, const Capacity& capacity);

  // Takes any number of frames. Repeats never reach the machine, and so take none of its capacity.
  void encode(const PictureView& before, std::span<const SurveyedFrame> frames);
  // Of the frames last encoded.
  void deliver(std::span<const SurveyedFrame> frames, const PacketSink& sink);

 private:
  Block arena_;
  std::vector<PlaneEncoder> planes_;
  // These three leave the repeats out.
  std::vector<SurveyedFrame> busy_;
  std::vector<std::vector<CodedPlane>> coded_;
  std::vector<std::vector<uint8_t>> packets_;
};

}  // namespace rdv::screen
