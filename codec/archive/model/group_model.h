#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "codec/archive/model/drawing_model.h"
#include "codec/archive/model/map_model.h"
#include "codec/archive/model/photo_model.h"
#include "core/runtime/parallel.h"

// Holds all that the models have learnt since the last key frame, and codes planes with it, in either direction.
namespace rdv::archive {

// The photo blocks of a plane may be coded in bands of rows, each in a stream of its own, so that threads can share
// them. Those streams lie at the end of the packet, the first one last.
struct BandStreams {
  std::vector<std::vector<uint8_t>> written;  // by an encoder
  std::span<const uint8_t> unread;            // what is left of a decoder's packet
};

// One plane of one frame, after its header.
struct PlaneJob {
  int plane;
  const Canvas& canvas;
  BlockMap& map;
  Sources sources;
  WordView source;  // the words to encode, or null in a decoder
  bool banded;
};

// The flags of a plane's header.
enum class Flag : uint8_t { kChanged, kStatesLive, kKeepsPrevious, kBanded };

class GroupModel {
 public:
  GroupModel(const Geometry& geometry, const GroupSettings& settings, const StartValues& start, bool scalar);
  GroupModel(const GroupModel&) = delete;
  GroupModel& operator=(const GroupModel&) = delete;
  // Returns the most memory that it can take.
  static uint64_t bytesFor(const Geometry& geometry, int tableBits);

  bool codeFlag(RangeCoder& coder, Flag flag, bool value);
  // Codes the map and the words, and leaves the new plane in the canvas.
  void codePlane(RangeCoder& coder, const PlaneJob& job, BandStreams& streams, TaskGroup& tasks);

  // Returns an estimate of the time that one core takes for all planes so far, in nanoseconds.
  [[nodiscard]] uint64_t work() const { return work_ + drawings_.work() + samples_.work(); }
  [[nodiscard]] const Parameters& parameters() const { return *parameters_; }

 private:
  PhotoModel& photoModel(const PlaneJob& job, int band);
  void codeBands(RangeCoder& coder, const PlaneJob& job, BandStreams& streams, TaskGroup& tasks);

  Kernels kernels_;
  GroupSettings settings_;
  std::unique_ptr<Parameters> parameters_ = std::make_unique<Parameters>();
  DrawingModel drawings_;
  SampleMixer samples_;
  std::vector<MapModel> maps_;
  std::vector<std::unique_ptr<PhotoModel>> photos_;  // for each band of each plane
  uint64_t work_ = 0;
};

}  // namespace rdv::archive
