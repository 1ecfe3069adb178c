#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bindings/gstreamer/video/formats.h"
#include "core/picture/samples.h"
#include "stream/picture_pool.h"
#include "stream/rgb_converter.h"

namespace rdv::gst {

// Turns the decoded frames of one description into buffers of one format, with GStreamer's default strides.
//
// The buffers' memory is read-only, so downstream copies it if it wants to write. A recycled picture therefore still
// holds an earlier frame, and only the tiles that have changed since are written. A repeat shares the memory of the
// frame before it.
class BufferMaker {
 public:
  BufferMaker(const VideoDescription& video, const Offer& offer);
  BufferMaker(const BufferMaker&) = delete;
  BufferMaker& operator=(const BufferMaker&) = delete;

  // `tileDigests` are those of Decoder::tileDigests.
  Owned<GstBuffer> make(const Frame& frame, std::span<const uint64_t> tileDigests);

 private:
  [[nodiscard]] Picture allocatePicture() const;
  std::shared_ptr<const Picture> pack(const Frame& frame, std::vector<Region> changed);
  void writePlane(const PictureView& from, const MutablePictureView& to, int plane, const Region& words) const;

  PictureFormat stored_;
  Offer::Packing packing_;
  GstVideoInfo info_;
  PictureFormat packed_;  // the planes of `info_`, as far as the pool must know them
  SampleChannels channels_;
  std::optional<RgbConverter> converter_;
  PicturePool pool_;
  std::shared_ptr<const Picture> last_;
  uint64_t lastDigest_ = 0;
  std::vector<uint64_t> lastTileDigests_;
};

}  // namespace rdv::gst
