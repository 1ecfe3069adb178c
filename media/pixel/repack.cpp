#include "media/pixel/repack.h"

#include <algorithm>
#include <vector>

#include "core/picture/samples.h"
#include "core/picture/words.h"
#include "media/pixel/pixel_copy.h"

namespace rdv {
namespace {

using enum Role;

bool isRgb(Role role) { return role == kRed || role == kGreen || role == kBlue; }

// Builds each word of the result from the channels of its components. Padding becomes 0.
void repack(const PictureFormat& from, const PictureView& picture, const PictureFormat& to,
            const MutablePictureView& result) {
  const SampleChannels channels = findChannels(from.layout);
  for (int p = 0; p < to.planes(); ++p) {
    const PlaneLayout& plane = to.layout.planes[p];
    std::vector<std::pair<SampleReader, int>> readers;
    for (const Component& c : plane.used()) {
      const SampleChannel* source = findSourceChannel(channels, c.role);
      if (source != nullptr) readers.emplace_back(SampleReader(from, picture, *source, c.bits, plane.shiftY), c.shift);
    }
    std::vector<uint32_t> words(to.planeWidth(p));
    for (int y = 0; y < to.planeHeight(p); ++y) {
      std::ranges::fill(words, 0);
      for (auto& [reader, shift] : readers) {
        const std::vector<uint32_t>& samples = reader.row(y);
        for (size_t x = 0; x < words.size(); ++x) words[x] |= samples[x] << shift;
      }
      storeWords(words, WordSpacing::dense(plane.wordBytes), result.row(p, y));
    }
  }
}

// Returns whether samples share their 16-bit integers with padding, which an encoder would take for part of them.
// XYZ has such padding too, but no channels by which it could be repacked, and its samples lie above the padding.
bool hasSpareBits(const PixelLayout& layout) {
  if (findChannels(layout).empty()) return false;
  return std::ranges::any_of(layout.planes, [](const PlaneLayout& plane) {
    return plane.components[0].bits > 8 && std::ranges::count(plane.used(), kPadding, &Component::role) > 0;
  });
}

// `repack` can write only layouts that have no palette and no more than one sample of a channel in a word.
bool isRepackingTarget(const SampleChannels& channels) {
  return std::ranges::all_of(channels,
                             [](const auto& e) { return e.second.fields.size() == 1 && !e.second.usesPalette; });
}

}  // namespace

const SampleChannel* findSourceChannel(const SampleChannels& channels, Role role) {
  auto found = channels.find(role);
  if (found == channels.end() && isRgb(role) && !channels.contains(kCb)) found = channels.find(kLuma);
  return found == channels.end() ? nullptr : &found->second;
}

bool canHoldExactly(const SampleChannels& to, const SampleChannels& from) {
  if (from.empty() || to.empty() || from.contains(kAlpha) != to.contains(kAlpha) ||
      from.contains(kCb) != to.contains(kCb)) {
    return false;
  }
  return std::ranges::all_of(to, [&](const auto& entry) {
    const SampleChannel& target = entry.second;
    const SampleChannel* source = findSourceChannel(from, entry.first);
    return source != nullptr && source->shiftX == target.shiftX && source->shiftY >= target.shiftY &&
           source->bits <= target.bits;
  });
}

std::optional<AVPixelFormat> bestRepacking(const PixelLayout& layout, std::span<const AVPixelFormat> choices) {
  const AVPixelFormat own = PixelMap::of(layout).format;
  if (std::ranges::find(choices, own) != choices.end()) return own;
  const SampleChannels channels = findChannels(layout);
  std::optional<AVPixelFormat> best;
  // Fewer bits per pixel win. Among equals, a format with the same stored planes wins, since it needs no `repack`.
  std::pair<int, bool> lowestCost;
  for (const AVPixelFormat choice : choices) {
    const PixelLayout candidate = PixelMap::of(choice).layout;
    const SampleChannels target = findChannels(candidate);
    if (!isRepackingTarget(target) || !canHoldExactly(target, channels)) continue;
    const std::pair cost(av_get_bits_per_pixel(av_pix_fmt_desc_get(choice)), candidate.planes != layout.planes);
    if (!best || cost < lowestCost) {
      best = choice;
      lowestCost = cost;
    }
  }
  return best;
}

Repacker::Repacker(const PictureFormat& from, AVPixelFormat to, bool keepSpareBits)
    : from_(from), map_(PixelMap::of(from.layout)), to_(from), keepsSpareBits_(keepSpareBits && map_.format == to) {
  if (map_.format == to && (keepSpareBits || !hasSpareBits(from.layout))) return;
  map_ = PixelMap::of(to);
  to_.layout = map_.layout;
  if (to_.layout.planes != from.layout.planes || hasSpareBits(from.layout)) repacked_.emplace(to_);
}

// Padding that is the same in every word, such as a fourth byte of 255, carries nothing and does not count as lost.
void Repacker::checkSpareBits(const PictureView& picture) {
  if (keepsSpareBits_ || lostSpareBits_) return;
  for (int p = 0; p < from_.planes(); ++p) {
    const PlaneLayout& plane = from_.layout.planes[p];
    uint32_t spare = 0;
    for (const Component& c : plane.used()) spare |= c.role == kPadding ? c.mask() : 0;
    if (spare == 0) continue;
    std::vector<uint32_t> words(from_.planeWidth(p));
    uint32_t varying = 0;
    for (int y = 0; y < from_.planeHeight(p); ++y) {
      loadWords(picture.row(p, y), WordSpacing::dense(plane.wordBytes), words);
      const uint32_t first = firstWords_[p].value_or(words.front());
      firstWords_[p] = first;
      for (const uint32_t word : words) varying |= word ^ first;
    }
    lostSpareBits_ = lostSpareBits_ || (varying & spare) != 0;
  }
}

void Repacker::convert(const PictureView& picture, const MutablePictureView& planes) {
  checkSpareBits(picture);
  convertUnchecked(picture, planes);
}

void Repacker::convertUnchecked(const PictureView& picture, const MutablePictureView& planes) {
  if (repacked_) repack(from_, picture, to_, repacked_->mutableView());
  unpack(map_, to_, repacked_ ? repacked_->view() : picture, planes);
}

std::optional<PictureView> Repacker::borrowAsPlanes(const PictureView& picture) {
  const std::optional<PictureView> planes = repacked_ ? std::nullopt : viewAsPlanes(map_, picture);
  if (planes) checkSpareBits(picture);
  return planes;
}

}  // namespace rdv
