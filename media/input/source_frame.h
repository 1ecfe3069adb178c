// A frame that a Source has decoded. Its pixels stay in FFmpeg's buffers until the pipeline asks for them, so that it
// can use them in place or convert only the parts that changed.

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"
#include "core/stream.h"

namespace rdv {

// Copies share the pixels. A frame may outlive its source and be used on any thread.
class SourceFrame {
 public:
  struct State;  // see source_frame_state.h
  explicit SourceFrame(std::shared_ptr<const State> state);

  [[nodiscard]] const VideoDescription& description() const;
  // The pts may repeat or fall from one frame to the next. The duration is never negative.
  [[nodiscard]] FrameTime time() const;
  // Returns the side data in which the frame differs from its stream, or null. See FrameExtras::sideData.
  [[nodiscard]] const std::shared_ptr<const SideData>& sideData() const;

  // Returns the pixels without a copy, if they already have the description's layout. The rows may lack padding.
  [[nodiscard]] std::optional<PictureView> view() const;
  // Converts the pixels into `picture`, which has the description's format. If there are `regions`, which must not
  // overlap, only those are written.
  void packInto(const MutablePictureView& picture, std::span<const Region> regions = {}) const;
  // Returns the squares (core/picture/change_map.h) that differ from those of `before`, or nothing if the description
  // has changed between the two.
  [[nodiscard]] std::optional<std::vector<Region>> findChanges(const SourceFrame& before) const;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace rdv
