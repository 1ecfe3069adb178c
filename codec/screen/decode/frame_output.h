#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "codec/screen/decode/plane_store.h"

// Turns the shared rows of the CPU decoder's pictures into what a caller gets: the digest, and a picture in the
// standard arrangement. It hashes and copies only the rows that differ from those of the last frame that was delivered.
namespace rdv::screen {

class FrameOutput {
 public:
  FrameOutput(const PictureFormat& format, bool withPicture);

  // Brings one tile up to date with kThisFrame. It may be called for different tiles at once.
  void update(int plane, PlaneStore& store, int tile);

  [[nodiscard]] std::span<const uint64_t> tileDigests() const { return tileDigests_; }
  // The view is empty if no picture was asked for.
  [[nodiscard]] PictureView picture() const { return picture_ ? picture_->view() : PictureView{}; }

 private:
  Geometry geometry_;
  std::optional<Picture> picture_;
  std::vector<uint64_t> tileDigests_;
  std::vector<std::array<uint64_t, kTileSide>> rowDigests_;  // for each tile
};

}  // namespace rdv::screen
