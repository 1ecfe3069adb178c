#include "media/input/source_frame.h"

#include <utility>

#include "media/input/source_frame_state.h"
#include "media/pixel/changed_regions.h"
#include "media/pixel/pixel_copy.h"

namespace rdv {

SourceFrame::SourceFrame(std::shared_ptr<const State> state) : state_(std::move(state)) {}

const VideoDescription& SourceFrame::description() const { return state_->frameFormat->description; }

FrameTime SourceFrame::time() const { return state_->time; }

const std::shared_ptr<const SideData>& SourceFrame::sideData() const { return state_->sideData; }

std::optional<PictureView> SourceFrame::view() const {
  return viewAsPicture(state_->frameFormat->map, framePlanes(*state_->frame));
}

void SourceFrame::packInto(const MutablePictureView& picture, std::span<const Region> regions) const {
  pack(state_->frameFormat->map, description().format, framePlanes(*state_->frame), picture, regions);
}

std::optional<std::vector<Region>> SourceFrame::findChanges(const SourceFrame& before) const {
  if (state_->frameFormat != before.state_->frameFormat) return std::nullopt;
  return findChangedRegions(state_->frameFormat->map, description().format, framePlanes(*state_->frame),
                            framePlanes(*before.state_->frame));
}

}  // namespace rdv
