// A frame that a Source has decoded. Its pixels stay in FFmpeg's buffers until the pipeline asks for them, so that it
// can use them in place or convert only the rows that changed.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/picture/picture.h"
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
  // Converts the pixels into `picture`, which has the description's format. If `bands` has a flag for each band of rows
  // (core/picture/bands.h), only the flagged bands are written.
  void packInto(const MutablePictureView& picture, std::span<const uint8_t> bands = {}) const;
  // Flags the bands that differ from those of `before`. Returns false, and flags nothing, if the description has
  // changed between the two.
  bool findChanges(const SourceFrame& before, std::span<uint8_t> bands) const;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace rdv
