#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "embed/frame_request.h"

namespace rdv::embed {

// A decoder that belongs to no file. It takes one group after another, each from its key frame, on the calling thread.
class SpareDecoder {
 public:
  explicit SpareDecoder(const DecoderPlacement& placement) : placement_(placement), decoder_(placement.options({})) {}
  SpareDecoder(const SpareDecoder&) = delete;
  SpareDecoder& operator=(const SpareDecoder&) = delete;
  ~SpareDecoder() { selectDevice(); }

  [[nodiscard]] const DecoderPlacement& placement() const { return placement_; }
  // Decodes the groups' packets in one call, and marks each group once it is filled. They must share a codec and a
  // format.
  void read(std::span<RequestGroup* const> groups);

 private:
  void selectDevice() const;

  DecoderPlacement placement_;
  BatchDecoder decoder_;
  FrameFiller filler_;
};

// Keeps spare decoders between calls, because making one costs more than decoding a short group. Readers that have
// been read together share one of these, and may go on to be used from different threads.
class SpareDecoders {
 public:
  // Returns an idle decoder with that placement. If there is none, it makes one in place of any other idle one.
  std::unique_ptr<SpareDecoder> take(const DecoderPlacement& placement);
  void giveBack(std::unique_ptr<SpareDecoder> decoder);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<SpareDecoder>> idle_;
};

}  // namespace rdv::embed
