#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pipeline/edit/picture_edit.h"
#include "stream/frame.h"

// Masks and crops the frames that an Input delivers. The Cutter has already said which masks each frame has.
namespace rdv {

// A frame that needs no change passes untouched. A masked region becomes black, or the darkest colour of a palette.
class PictureEditor final : public Consumer {
 public:
  // Borrows both arguments.
  PictureEditor(const PictureEdit& edit, Consumer& next) : edit_(edit), next_(next) {}

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override { next_.take(packet); }

 private:
  void describe(const std::shared_ptr<const VideoDescription>& video);
  void render(const Frame& frame);
  void paint(const Region& region);

  const PictureEdit& edit_;
  Consumer& next_;
  std::shared_ptr<const VideoDescription> inputVideo_;
  std::shared_ptr<const VideoDescription> outputVideo_;
  std::shared_ptr<const std::vector<Region>> masks_;  // of the frame before
  std::optional<Picture> converted_;                  // the whole of a picture that came in another library's layout
  std::optional<Picture> picture_;
  std::optional<Picture> previous_;
  bool changed_ = false;  // whether the frame before was delivered from `picture_`
};

}  // namespace rdv
