#include "pipeline/compare.h"

#include <fmt/core.h>

#include <utility>

#include "media/pixels.h"
#include "pipeline/errors.h"

namespace rdv {

Comparison::Comparison(Input& original, std::string name, Likeness likeness, bool mayBreakOff)
    : name_(std::move(name)),
      likeness_(likeness),
      mayBreakOff_(mayBreakOff),
      tracks_(original.metadata().tracks.size()),
      feed_(original, {.findsChanges = false}) {}

void Comparison::take(const Frame& frame) {
  if (!nextOriginal()) throw mismatch("has more frames than", nextNumber_);
  const Frame& original = item_.frame;
  nextNumber_ = original.number + 1;
  const PictureFormat& format = frame.video->format;
  const PictureFormat& wanted = original.video->format;
  if (format.width != wanted.width || format.height != wanted.height) {
    throw mismatch(fmt::format("is {}x{}, against {}x{} in", format.width, format.height, wanted.width, wanted.height),
                   original.number);
  }
  if (likeness_ == Likeness::kIdentical && (*frame.video != *original.video || frame.time != original.time)) {
    throw mismatch("the time or description differs from", original.number);
  }
  const PictureView picture = pixelsOf(frame);
  if (format == wanted && samePixels(format, original.picture, picture)) return;
  if (likeness_ == Likeness::kIdentical ||
      !sameExportedPixels(wanted, original.picture, format, picture, likeness_ == Likeness::kContent)) {
    throw mismatch("the pixels differ from", original.number);
  }
}

void Comparison::take(const TrackPacket& packet) { match(packet, false); }

void Comparison::finish() {
  if (nextOriginal()) throw mismatch("has fewer frames than", item_.frame.number);
  for (size_t track = 0; track < tracks_.size(); ++track) {
    if (tracks_[track].original.empty() && tracks_[track].copy.empty()) continue;
    throw mismatch(fmt::format("track {} differs in length from", track), std::nullopt);
  }
}

bool Comparison::nextOriginal() {
  for (;;) {
    try {
      if (!feed_.next(item_)) return false;
    } catch (const Error& error) {
      if (mayBreakOff_ && isBadData(error)) return false;
      throw;
    }
    if (!item_.track) return true;
    match(*item_.track, true);
  }
}

PictureView Comparison::pixelsOf(const Frame& frame) {
  if (frame.picture.data[0] != nullptr || !frame.source) return frame.picture;
  if (!packed_ || packedFormat_ != frame.video->format) {
    packedFormat_ = frame.video->format;
    packed_.emplace(packedFormat_);
  }
  frame.source->packInto(packed_->mutableView());
  return packed_->view();
}

void Comparison::match(const TrackPacket& packet, bool ofOriginal) {
  if (packet.track >= tracks_.size()) return;
  Backlog& backlog = tracks_[packet.track];
  std::deque<TrackPacket>& twins = ofOriginal ? backlog.copy : backlog.original;
  if (twins.empty()) {
    (ofOriginal ? backlog.original : backlog.copy).push_back(packet);
    return;
  }
  const bool same = likeness_ == Likeness::kIdentical ? twins.front() == packet : twins.front().data == packet.data;
  if (!same) throw mismatch(fmt::format("track {} differs from", packet.track), std::nullopt);
  twins.pop_front();
}

Error Comparison::mismatch(const std::string& what, std::optional<int64_t> frame) const {
  Error error(Fault::kMismatch, what + " " + name_);
  if (frame) error.atFrame(*frame);
  return error;
}

}  // namespace rdv
