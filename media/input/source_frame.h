#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/picture.h"
#include "core/stream.h"

namespace rdv {

// One decoded frame. It may outlive its source and be used on any thread.
class SourceFrame {
 public:
  struct State;
  explicit SourceFrame(std::shared_ptr<const State> state);

  [[nodiscard]] const VideoDescription& description() const;
  [[nodiscard]] FrameTime time() const;  // pts may repeat or fall; the duration is never negative
  // As in FrameExtras.
  [[nodiscard]] const std::shared_ptr<const SideData>& sideData() const;

  // The pixels without a copy, if they already have the description's layout. Rows need not be padded.
  [[nodiscard]] std::optional<PictureView> view() const;
  // Works for every frame. `picture` has the description's format. Given a flag for each band of core/bands.h, it
  // packs only those that are set.
  void packInto(const MutablePictureView& picture, std::span<const uint8_t> bands = {}) const;
  // Flags the bands that differ from another frame's. False if the two are not described alike.
  bool findChanges(const SourceFrame& before, std::span<uint8_t> bands) const;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace rdv
