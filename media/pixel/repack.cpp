#include "media/pixel/repack.h"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "core/words.h"
#include "media/pixel/pixel_formats.h"

namespace rdv {
namespace {

using enum Role;

struct Place {
  int plane = 0;
  int shift = 0;
};

// Where the samples of one colour, or of alpha, are.
struct Channel {
  int bits = 0;
  int shiftX = 0;
  int shiftY = 0;
  std::vector<Place> places;  // of the samples of one cell, from left to right
  bool lookUp = false;        // the words are those of the palette
  bool inverted = false;
  bool repeatsBits = true;  // when it widens. That would move the levels of YUV, which gains zeros instead.
};
using Channels = std::map<Role, Channel>;

// For the formats with several pixels in a byte.
std::optional<Channels> packedChannelsOf(const std::string& name) {
  const auto inByte = [&](int bits, int shift, int step) {
    Channel channel{.bits = bits, .inverted = name == "monow"};
    for (int pixel = 8 - step; pixel >= 0; pixel -= step) channel.places.push_back({0, pixel + shift});
    return channel;
  };
  if (name.starts_with("mono")) return Channels{{kLuma, inByte(1, 0, 1)}};
  if (name != "rgb4" && name != "bgr4") return std::nullopt;
  const int red = name == "rgb4" ? 3 : 0;
  return Channels{{kRed, inByte(1, red, 4)}, {kGreen, inByte(2, 1, 4)}, {kBlue, inByte(1, 3 - red, 4)}};
}

// None for a format that has no plain samples, such as Bayer or float.
Channels channelsOf(const PixelLayout& layout) {
  if (std::optional<Channels> packed = packedChannelsOf(layout.name)) return *packed;
  if (layout.has(kOther)) return {};
  Channels channels;
  for (int p = 0; p < std::ssize(layout.planes); ++p) {
    const PlaneLayout& plane = layout.planes[p];
    for (const Component& c : plane.used()) {
      if (c.role == kPadding || c.role == kIndex) continue;
      const Channel first{c.bits, 0, plane.shiftY, {}, plane.palette, false, c.role == kAlpha || !layout.has(kCb)};
      Channel& channel = channels.try_emplace(c.role, first).first->second;
      channel.places.push_back({plane.palette ? 0 : p, c.shift});
      channel.shiftX = plane.shiftX - std::countr_zero(channel.places.size());
    }
  }
  return channels;
}

bool isRgb(Role role) { return role == kRed || role == kGreen || role == kBlue; }

// The channel that gives a repacking its samples for `role`.
const Channel* originOf(const Channels& channels, Role role) {
  auto found = channels.find(role);
  if (found == channels.end() && isRgb(role) && !channels.contains(kCb)) found = channels.find(kLuma);
  return found == channels.end() ? nullptr : &found->second;
}

bool holds(const Channels& to, const Channels& from) {
  if (from.empty() || to.empty() || from.contains(kAlpha) != to.contains(kAlpha) ||
      from.contains(kCb) != to.contains(kCb)) {
    return false;
  }
  return std::ranges::all_of(to, [&](const auto& entry) {
    const Channel& target = entry.second;
    const Channel* origin = originOf(from, entry.first);
    return origin != nullptr && origin->shiftX == target.shiftX && origin->shiftY >= target.shiftY &&
           origin->bits <= target.bits;
  });
}

// Reads the rows of one channel, with the bits and the rows of another.
class SampleReader {
 public:
  SampleReader(const PictureFormat& format, const PictureView& picture, const Channel& channel, const Channel& target)
      : format_(format),
        picture_(picture),
        channel_(channel),
        bits_(target.bits),
        rowShift_(channel.shiftY - target.shiftY),
        words_(format.planeWidth(channel.places.front().plane)),
        samples_((format.width + (1 << channel.shiftX) - 1) >> channel.shiftX) {
    if (channel.lookUp) loadWords(picture.data[1], Spacing::dense(4), palette_);
  }

  const std::vector<uint32_t>& row(int y) {
    const uint32_t mask = (uint32_t{1} << channel_.bits) - 1;
    const uint32_t flip = channel_.inverted ? mask : 0;
    const size_t perWord = channel_.places.size();
    for (size_t k = 0; k < perWord; ++k) {
      const auto [plane, shift] = channel_.places[k];
      loadWords(picture_.row(plane, y >> rowShift_), Spacing::dense(format_.layout.planes[plane].wordBytes), words_);
      if (channel_.lookUp) std::ranges::transform(words_, words_.begin(), [&](uint32_t i) { return palette_[i]; });
      for (size_t x = k, word = 0; x < samples_.size(); x += perWord, ++word) {
        samples_[x] = ((words_[word] >> shift & mask) ^ flip) << (bits_ - channel_.bits);
      }
    }
    for (int filled = channel_.bits; channel_.repeatsBits && filled < bits_; filled *= 2) {
      for (uint32_t& sample : samples_) sample |= sample >> filled;
    }
    return samples_;
  }

 private:
  const PictureFormat& format_;
  PictureView picture_;
  Channel channel_;
  int bits_;
  int rowShift_;
  std::array<uint32_t, kPaletteEntries> palette_{};
  std::vector<uint32_t> words_;
  std::vector<uint32_t> samples_;
};

void repack(const PictureFormat& from, const PictureView& picture, const PictureFormat& to,
            const MutablePictureView& result) {
  const Channels channels = channelsOf(from.layout);
  for (int p = 0; p < to.planes(); ++p) {
    const PlaneLayout& plane = to.layout.planes[p];
    std::vector<std::pair<SampleReader, int>> readers;
    for (const Component& c : plane.used()) {
      const Channel* origin = originOf(channels, c.role);
      if (origin != nullptr)
        readers.emplace_back(SampleReader(from, picture, *origin, {c.bits, plane.shiftX, plane.shiftY}), c.shift);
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
bool canBeWritten(const Channels& channels) {
  return std::ranges::all_of(channels, [](const auto& e) { return e.second.places.size() == 1 && !e.second.lookUp; });
}

}  // namespace

std::optional<AVPixelFormat> bestRepacking(const PixelLayout& layout, std::span<const AVPixelFormat> choices) {
  const AVPixelFormat own = PixelMap::of(layout).format;
  if (std::ranges::find(choices, own) != choices.end()) return own;
  const Channels channels = channelsOf(layout);
  std::optional<AVPixelFormat> best;
  std::pair<int, bool> lowestCost;
  for (const AVPixelFormat choice : choices) {
    const PixelLayout candidate = PixelMap::of(choice).layout;
    const Channels target = channelsOf(candidate);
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
  const Channels from = channelsOf(originalFormat.layout);
  if (originalFormat == copyFormat) {
    if (samePixels(originalFormat, original, copy)) return true;
    if (padding) return false;
  }
  const Channels to = channelsOf(copyFormat.layout);
  if (!holds(to, from)) return false;
  for (const auto& [role, channel] : to) {
    SampleReader wanted(originalFormat, original, *originOf(from, role), channel);
    SampleReader found(copyFormat, copy, channel, channel);
    for (int y = 0; y < copyFormat.planeHeight(channel.places.front().plane); ++y) {
      if (wanted.row(y) != found.row(y)) return false;
    }
  }
  return true;
}

}  // namespace rdv
