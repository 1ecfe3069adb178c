#include "jobs/verify/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "media/pixel/exported_pixels.h"
#include "media/pixel/pixel_formats.h"

namespace rdv {

Comparison::Comparison(Input& original, std::string name, ComparisonRules rules)
    : original_(original), name_(std::move(name)), rules_(std::move(rules)) {}

void Comparison::read(Input& copy, const std::function<void(Consumer&)>& pass) {
  copy_ = &copy.metadata();
  tracks_.emplace(*copy_, original_.metadata(), rules_.mode, rules_.absent);
  offset_.reset();
  if (!readAhead_) readAhead_.emplace(original_, ReadAhead::Options{.findsChanges = false});
  pass(*this);
  // A frame's end is its start plus its duration, which are rounded separately, so the tolerance is doubled.
  if (std::abs(endError_) > 2 * kTimeRounding) {
    found_.push_back({part::kLastDuration, "the duration of the last frame differs from"});
    applyRules(nextNumber_ - 1);
  }
}

void Comparison::take(const Frame& frame) {
  if (!nextOriginal()) throw mismatch("has more frames than", nextNumber_);
  const Frame& original = item_.frame;
  nextNumber_ = original.number + 1;
  comparePixels(frame, original);
  if (!offset_) {
    offset_ = toNanoseconds(frame.time.pts, frame.video->timeBase) -
              toNanoseconds(original.time.pts, original.video->timeBase);
    tracks_->compareDescriptions(found_);
    compareMetadata(*copy_, original_.metadata(), rules_.mode, *offset_, found_);
    trackNames_ = tracks_->names();
    applyRules(std::nullopt);
  }
  compareTimes(frame, original);
  compareFrames(frame, original, rules_.mode, found_);
  hasSideData_ = hasSideData_ || original.extras.sideData != nullptr;
  applyRules(original.number);
}

void Comparison::comparePixels(const Frame& frame, const Frame& original) {
  const PictureFormat& format = frame.video->format;
  const PictureFormat& wanted = original.video->format;
  if (format.width != wanted.width || format.height != wanted.height) {
    throw mismatch(fmt::format("is {}x{}, against {}x{} in", format.width, format.height, wanted.width, wanted.height),
                   original.number);
  }
  const PictureView picture = packedPicture(frame);
  if (format == wanted && samePixels(format, original.picture, picture)) return;
  if (rules_.mode == CompareMode::kIdentical ||
      !sameExportedPixels(wanted, original.picture, format, picture, rules_.mode == CompareMode::kContent)) {
    throw mismatch("the pixels differ from", original.number);
  }
}

void Comparison::compareTimes(const Frame& frame, const Frame& original) {
  if (rules_.mode == CompareMode::kIdentical) {
    if (frame.time != original.time) found_.push_back({part::kTimes, "the time differs from"});
    return;
  }
  const Nanoseconds start = toNanoseconds(original.time.pts, original.video->timeBase);
  // No container accepts times that go backwards, and few can tell times apart that are less than 1 ms apart.
  if (rules_.mode == CompareMode::kExported && lastStart_ && start - *lastStart_ < kOneMillisecond) {
    rules_.optional.insert({part::kTimes, part::kLastDuration});
  }
  lastStart_ = start;
  const Nanoseconds late = toNanoseconds(frame.time.pts, frame.video->timeBase) - start - *offset_;
  endError_ = toNanoseconds(frame.time.duration, frame.video->timeBase) -
              toNanoseconds(original.time.duration, original.video->timeBase);
  if (std::abs(late) <= kTimeRounding) return;
  found_.push_back(
      {part::kTimes, fmt::format("is {:.0f} ms {} than in", std::abs(1000 * toSeconds(late, kNanosecondTimeBase)),
                                 late > 0 ? "later" : "earlier")});
}

void Comparison::finish(Report& report) {
  if (nextOriginal()) throw mismatch("has fewer frames than", item_.frame.number);
  tracks_->finish(offset_.value_or(0), found_);
  applyRules(std::nullopt);
  for (const std::string& name : unverified_) addOnce(report.unverifiedParts, name);
  const Metadata& metadata = original_.metadata();
  std::vector<std::string> parts{std::string(part::kPictures), std::string(part::kTimes)};
  parts.insert(parts.end(), trackNames_.begin(), trackNames_.end());
  if (hasTags(metadata)) parts.emplace_back(part::kTags);
  if (!metadata.chapters.empty()) parts.emplace_back(part::kChapters);
  if (hasSideData_ || !metadata.videoSideData.empty()) parts.emplace_back(part::kSideData);
  for (const std::string& name : parts) addOnce(report.verifiedParts, name);
  for (const std::string& name : report.unverifiedParts) std::erase(report.verifiedParts, name);
  if (std::ranges::count(report.unverifiedParts, part::kTimes) > 0)
    std::erase(report.unverifiedParts, part::kLastDuration);
}

bool Comparison::nextOriginal() {
  while (readAhead_->next(item_)) {
    if (!item_.track) return true;
    tracks_->addOriginal(*item_.track);
  }
  return false;
}

PictureView Comparison::packedPicture(const Frame& frame) {
  if (frame.picture.data[0] != nullptr || !frame.source) return frame.picture;
  if (!packed_ || packedFormat_ != frame.video->format) {
    packedFormat_ = frame.video->format;
    packed_.emplace(packedFormat_);
  }
  frame.source->packInto(packed_->mutableView(), {});
  return packed_->view();
}

void Comparison::applyRules(std::optional<int64_t> frame) {
  for (const Difference& difference : found_) {
    if (!rules_.optional.contains(difference.part)) throw mismatch(difference.text, frame);
    addOnce(unverified_, difference.part);
  }
  found_.clear();
}

Error Comparison::mismatch(const std::string& text, std::optional<int64_t> frame) const {
  Error error(ErrorKind::kMismatch, text + " " + name_);
  if (frame) error.atFrame(*frame);
  return error;
}

}  // namespace rdv
