#include "media/pixel/repack.h"

#include <algorithm>
#include <vector>

#include "core/samples.h"
#include "core/words.h"
#include "media/pixel/pixel_formats.h"

namespace rdv {
namespace {

using enum Role;

bool isRgb(Role role) { return role == kRed || role == kGreen || role == kBlue; }

// The channel that gives a repacking its samples for `role`.
const SampleChannel* originOf(const SampleChannels& channels, Role role) {
  auto found = channels.find(role);
  if (found == channels.end() && isRgb(role) && !channels.contains(kCb)) found = channels.find(kLuma);
  return found == channels.end() ? nullptr : &found->second;
}

bool holds(const SampleChannels& to, const SampleChannels& from) {
  if (from.empty() || to.empty() || from.contains(kAlpha) != to.contains(kAlpha) ||
      from.contains(kCb) != to.contains(kCb)) {
    return false;
  }
  return std::ranges::all_of(to, [&](const auto& entry) {
    const SampleChannel& target = entry.second;
    const SampleChannel* origin = originOf(from, entry.first);
    return origin != nullptr && origin->shiftX == target.shiftX && origin->shiftY >= target.shiftY &&
           origin->bits <= target.bits;
  });
}

void repack(const PictureFormat& from, const PictureView& picture, const PictureFormat& to,
            const MutablePictureView& result) {
  const SampleChannels channels = findChannels(from.layout);
  for (int p = 0; p < to.planes(); ++p) {
    const PlaneLayout& plane = to.layout.planes[p];
    std::vector<std::pair<SampleReader, int>> readers;
    for (const Component& c : plane.used()) {
      const SampleChannel* origin = originOf(channels, c.role);
      if (origin != nullptr) readers.emplace_back(SampleReader(from, picture, *origin, c.bits, plane.shiftY), c.shift);
    }
    std::vector<uint32_t> words(to.planeWidth(p));
    for (int y = 0; y < to.planeHeight(p); ++y) {
      std::ranges::fill(words, 0);
      for (auto& [reader, shift] : readers) {
        const std::vector<uint32_t>& samples = reader.row(y);
        for (size_t x = 0; x < words.size(); ++x) words[x] |= samples[x] << shift;
      }
      storeWords(words, Spacing::dense(plane.wordBytes), result.row(p, y));
    }
  }
}

// Whether samples share 16-bit integers with bits that could be set.
bool hasSpareBits(const PixelLayout& layout) {
  return std::ranges::any_of(layout.planes, [](const PlaneLayout& plane) {
    return plane.components[0].bits > 8 && std::ranges::count(plane.used(), kPadding, &Component::role) > 0;
  });
}

// A repacking has one sample of a channel in a word, and no palette.
bool canBeWritten(const SampleChannels& channels) {
  return std::ranges::all_of(channels,
                             [](const auto& e) { return e.second.fields.size() == 1 && !e.second.usesPalette; });
}

}  // namespace

std::optional<AVPixelFormat> bestRepacking(const PixelLayout& layout, std::span<const AVPixelFormat> choices) {
  const AVPixelFormat own = PixelMap::of(layout).format;
  if (std::ranges::find(choices, own) != choices.end()) return own;
  const SampleChannels channels = findChannels(layout);
  std::optional<AVPixelFormat> best;
  std::pair<int, bool> lowestCost;
  for (const AVPixelFormat choice : choices) {
    const PixelLayout candidate = PixelMap::of(choice).layout;
    const SampleChannels target = findChannels(candidate);
    if (!canBeWritten(target) || !holds(target, channels)) continue;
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
  if (to_.layout.planes != from.layout.planes || hasSpareBits(from.layout)) between_.emplace(to_);
}

void Repacker::watchSpareBits(const PictureView& picture) {
  if (keepsSpareBits_ || lostSpareBits_) return;
  for (int p = 0; p < from_.planes(); ++p) {
    const PlaneLayout& plane = from_.layout.planes[p];
    uint32_t spare = 0;
    for (const Component& c : plane.used()) spare |= c.role == kPadding ? c.mask() : 0;
    if (spare == 0) continue;
    std::vector<uint32_t> words(from_.planeWidth(p));
    uint32_t varying = 0;
    for (int y = 0; y < from_.planeHeight(p); ++y) {
      loadWords(picture.row(p, y), Spacing::dense(plane.wordBytes), words);
      const uint32_t first = firstWords_[p].value_or(words.front());
      firstWords_[p] = first;
      for (const uint32_t word : words) varying |= word ^ first;
    }
    lostSpareBits_ = lostSpareBits_ || (varying & spare) != 0;
  }
}

void Repacker::convert(const PictureView& picture, const MutablePictureView& planes) {
  watchSpareBits(picture);
  if (between_) repack(from_, picture, to_, between_->mutableView());
  unpack(map_, to_, between_ ? between_->view() : picture, planes);
}

std::optional<PictureView> Repacker::passOn(const PictureView& picture) {
  const std::optional<PictureView> planes = between_ ? std::nullopt : directPlanes(map_, picture);
  if (planes) watchSpareBits(picture);
  return planes;
}

bool sameExportedPixels(const PictureFormat& originalFormat, const PictureView& original,
                        const PictureFormat& copyFormat, const PictureView& copy, bool padding) {
  if (originalFormat.width != copyFormat.width || originalFormat.height != copyFormat.height) return false;
  const SampleChannels from = findChannels(originalFormat.layout);
  if (originalFormat == copyFormat) {
    if (samePixels(originalFormat, original, copy)) return true;
    if (padding) return false;
  }
  const SampleChannels to = findChannels(copyFormat.layout);
  if (!holds(to, from)) return false;
  for (const auto& [role, channel] : to) {
    SampleReader wanted(originalFormat, original, *originOf(from, role), channel.bits, channel.shiftY);
    SampleReader found(copyFormat, copy, channel, channel.bits, channel.shiftY);
    for (int y = 0; y < copyFormat.planeHeight(channel.fields.front().plane); ++y) {
      if (wanted.row(y) != found.row(y)) return false;
    }
  }
  return true;
}

}  // namespace rdv
