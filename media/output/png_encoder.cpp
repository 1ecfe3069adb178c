#include "media/output/png_encoder.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/runtime/parallel.h"

namespace rdv {
namespace {

// A batch ends at any of these limits. Several pictures for each thread even out their different costs.
constexpr size_t kPicturesPerThread = 4;
constexpr size_t kFramesPerThread = 16;
constexpr size_t kMaxBatchBytes = size_t{192} << 20;

int bytesPerPixel(const AVFrame& frame) {
  return av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->comp[0].step;
}

// Returns the smallest rectangle that holds all differences, or the first pixel if there are none.
Region changedRegion(const AVFrame& before, const AVFrame& frame) {
  const int pixelBytes = bytesPerPixel(frame);
  const int rowBytes = frame.width * pixelBytes;
  int top = -1;
  int bottom = 0;
  int left = rowBytes;  // This and `right` count bytes.
  int right = 0;
  for (int y = 0; y < frame.height && before.data[0] != frame.data[0]; ++y) {
    const uint8_t* old = before.data[0] + ptrdiff_t{y} * before.linesize[0];
    const uint8_t* row = frame.data[0] + ptrdiff_t{y} * frame.linesize[0];
    if (std::memcmp(old, row, rowBytes) == 0) continue;
    if (top < 0) top = y;
    bottom = y + 1;
    left = static_cast<int>(std::mismatch(old, old + left, row).first - old);
    int end = rowBytes;
    while (end > right && old[end - 1] == row[end - 1]) --end;
    right = end;
  }
  if (top < 0) return {0, 0, 1, 1};
  const int x = left / pixelBytes;
  return {x, top, (right + pixelBytes - 1) / pixelBytes - x, bottom - top};
}

}  // namespace

PngEncoder::PngEncoder(const VideoCoding& coding, VideoDescription video, int threads)
    : coding_{"png", coding.pixelFormat, coding.options},
      video_(std::move(video)),
      threads_(threads > 0 ? std::min(threads, threadCount()) : threadCount()),
      storesChanges_(coding.encoder == "apng" &&
                     (av_pix_fmt_desc_get(coding.pixelFormat)->flags & AV_PIX_FMT_FLAG_BITSTREAM) == 0) {
  if (coding.encoder == "apng") framer_.emplace();
}

void PngEncoder::encode(const AVFrame& frame, bool repeat, const VideoEncoder::OnPacket& onPacket) {
  // Where only changes are stored, the first repeat needs an image of one pixel, which the later ones reuse.
  const bool followsRepeat = std::exchange(lastWasRepeat_, repeat);
  queued_.push_back({frame.pts, std::nullopt});
  if (!repeat || (storesChanges_ && !followsRepeat)) {
    if (usedSlots_ == slots_.size()) slots_.emplace_back();
    queued_.back().slot = usedSlots_;
    Slot& slot = slots_[usedSlots_++];
    av::check(av_frame_ref(slot.frame.get(), &frame), "keep a frame");
    if (storesChanges_) {
      av_frame_move_ref(slot.before.get(), lastFrame_.get());
      av::check(av_frame_ref(lastFrame_.get(), &frame), "keep a frame");
    }
    if (!repeat) queuedBytes_ += frame.buf[0]->size;
  }
  if (threads_ == 1 || usedSlots_ == 0 || usedSlots_ >= kPicturesPerThread * threads_ ||
      queued_.size() >= kFramesPerThread * threads_ || queuedBytes_ >= kMaxBatchBytes) {
    flush(onPacket);
  }
}

void PngEncoder::compress(Slot& slot) const {
  AVFrame& frame = *slot.frame;
  slot.region =
      slot.before->data[0] != nullptr ? changedRegion(*slot.before, frame) : Region{0, 0, frame.width, frame.height};
  frame.data[0] += ptrdiff_t{slot.region.y} * frame.linesize[0] + ptrdiff_t{slot.region.x} * bytesPerPixel(frame);
  frame.width = slot.region.width;
  frame.height = slot.region.height;
  if (!slot.codec || slot.codec->width != frame.width || slot.codec->height != frame.height) {
    VideoDescription video = video_;
    video.format.width = frame.width;
    video.format.height = frame.height;
    slot.codec = openEncoder(coding_, video, 1, false);
  }
  const av::Owned<AVPacket> packet = av::own(av_packet_alloc());
  av::encode(*slot.codec, &frame, *packet, [&](AVPacket& image) { slot.image = av::own(av_packet_clone(&image)); });
  av_frame_unref(slot.frame.get());
  av_frame_unref(slot.before.get());
}

void PngEncoder::flush(const VideoEncoder::OnPacket& onPacket) {
  parallelFor(std::exchange(usedSlots_, 0), [this](size_t slot) { compress(slots_[slot]); });
  queuedBytes_ = 0;
  for (const Queued& queued : std::exchange(queued_, {})) {
    if (queued.slot) {
      lastImage_ = std::move(slots_[*queued.slot].image);
      lastRegion_ = slots_[*queued.slot].region;
    }
    const av::Owned<AVPacket> packet =
        framer_ ? framer_->next(*lastImage_, lastRegion_) : av::own(av_packet_clone(lastImage_.get()));
    packet->pts = packet->dts = queued.pts;
    onPacket(*packet);
  }
}

}  // namespace rdv
