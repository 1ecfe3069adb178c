#include "bindings/gstreamer/video/buffer_maker.h"

#include <algorithm>
#include <utility>

#include "platform/memory.h"
#include "stream/changed_tiles.h"

namespace rdv::gst {
namespace {

using enum Offer::Packing;
using SharedPicture = std::shared_ptr<const Picture>;

PictureFormat planesOf(const GstVideoInfo& info) {
  const GstVideoFormatInfo& format = *info.finfo;
  PictureFormat result{info.width, info.height, {format.name, std::vector<PlaneLayout>(format.n_planes)}};
  for (unsigned c = 0; c < format.n_components; ++c) {
    result.layout.planes[format.plane[c]] = {.wordBytes = static_cast<uint8_t>(format.pixel_stride[c]),
                                             .shiftX = static_cast<uint8_t>(format.w_sub[c]),
                                             .shiftY = static_cast<uint8_t>(format.h_sub[c])};
  }
  return result;
}

template <class Word>
void storeSamples(const std::vector<uint32_t>& samples, uint8_t* row) {
  std::ranges::transform(samples, reinterpret_cast<Word*>(row),
                         [](uint32_t value) { return static_cast<Word>(value); });
}

}  // namespace

BufferMaker::BufferMaker(const VideoDescription& video, const Offer& offer)
    : stored_(video.format),
      packing_(offer.packing),
      info_(toVideoInfo(video, offer)),
      packed_(planesOf(info_)),
      channels_(findChannels(stored_.layout)),
      pool_([this](const PictureFormat& /*format*/) { return allocatePicture(); }) {
  if (packing_ == kRgb) converter_.emplace(video, offer.rgb);
}

Picture BufferMaker::allocatePicture() const {
  Block block = allocatePages(info_.size);
  MutablePictureView view;
  for (int plane = 0; plane < packed_.planes(); ++plane) {
    view.data[plane] = block.get() + info_.offset[plane];
    view.stride[plane] = info_.stride[plane];
  }
  return {std::move(block), view};
}

Owned<GstBuffer> BufferMaker::make(const Frame& frame, std::span<const uint64_t> tileDigests) {
  if (!last_ || frame.digest != lastDigest_) {
    // If packing fails, the next frame is written in full.
    const std::vector<uint64_t> before = std::exchange(lastTileDigests_, {});
    last_.reset();
    last_ = pack(frame, changedRegions(stored_, before, tileDigests));
    lastDigest_ = frame.digest;
    lastTileDigests_.assign(tileDigests.begin(), tileDigests.end());
  }
  return own(gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, const_cast<uint8_t*>(last_->view().data[0]),
                                         info_.size, 0, info_.size, new SharedPicture(last_),
                                         [](gpointer picture) { delete static_cast<SharedPicture*>(picture); }));
}

SharedPicture BufferMaker::pack(const Frame& frame, std::vector<Region> changed) {
  if (packing_ == kCopy) return pool_.keep(frame, changed);
  if (converter_ && !converter_->convertsRegions()) changed = {wholePicture(stored_)};
  const std::shared_ptr<Picture> picture = pool_.lendExcept(packed_, changed);
  const MutablePictureView& view = picture->mutableView();
  forEachStrip(packed_, changed, [&](int plane, const Region& words) {
    if (converter_) return converter_->convertRegion(frame.picture, words, view.data[0], view.stride[0]);
    writePlane(frame.picture, view, plane, words);
  });
  return picture;
}

void BufferMaker::writePlane(const PictureView& from, const MutablePictureView& to, int plane,
                             const Region& words) const {
  const guint* planeOfComponent = info_.finfo->plane;
  const auto component = std::find(planeOfComponent, planeOfComponent + packed_.planes(), plane) - planeOfComponent;
  const SampleChannel& channel = channels_.at(roleOf(*info_.finfo, static_cast<unsigned>(component)));

  // The reader gives whole rows, so it is shown a picture that is only as wide as the region.
  const int left = words.x << channel.shiftX;
  PictureFormat narrow = stored_;
  narrow.width = std::min(words.width << channel.shiftX, stored_.width - left);
  PictureView moved = from;
  for (int p = 0; p < stored_.planes(); ++p) {
    moved.data[p] += (left >> stored_.layout.planes[p].shiftX) * stored_.layout.planes[p].wordBytes;
  }
  SampleReader reader(narrow, moved, channel, channel.bits, channel.shiftY);

  const int wordBytes = packed_.layout.planes[plane].wordBytes;
  const auto store = wordBytes == 1 ? storeSamples<uint8_t> : storeSamples<uint16_t>;
  for (int y = words.y; y < words.y + words.height; ++y) store(reader.row(y), to.row(plane, y) + words.x * wordBytes);
}

}  // namespace rdv::gst
