#include "core/picture/samples.h"

#include <algorithm>
#include <bit>

#include "core/picture/words.h"

namespace rdv {
namespace {

using enum Role;

bool hasOnlyPlane(const PixelLayout& layout, const PlaneLayout& plane) {
  return layout.planes.size() == 1 && layout.planes.front() == plane;
}

// Handles the formats with several pixels in a byte, which only their names describe. The leftmost pixel is in the
// highest bits.
SampleChannels findSubByteChannels(const PixelLayout& layout) {
  const std::string& name = layout.name;
  const auto channel = [&](int bits, int shift, int pixelBits) {
    SampleChannel result{.bits = bits, .inverted = name == "monow"};
    for (int pixel = 8 - pixelBits; pixel >= 0; pixel -= pixelBits) result.fields.push_back({0, pixel + shift});
    return result;
  };
  if ((name == "monob" || name == "monow") && hasOnlyPlane(layout, PlaneLayout::of({{kOther, 8}}, 3))) {
    return {{kLuma, channel(1, 0, 1)}};
  }
  if ((name == "rgb4" || name == "bgr4") && hasOnlyPlane(layout, PlaneLayout::of({{kOther, 8}}, 1))) {
    const int redShift = name == "rgb4" ? 3 : 0;
    return {{kRed, channel(1, redShift, 4)}, {kGreen, channel(2, 1, 4)}, {kBlue, channel(1, 3 - redShift, 4)}};
  }
  return {};
}

// The only layout with a palette has a plane of 8-bit indices, followed by the palette's 32-bit words.
SampleChannels findPaletteChannels(const PixelLayout& layout) {
  const std::vector<PlaneLayout>& planes = layout.planes;
  if (planes.size() != 2 || planes[0] != PlaneLayout::of({{kIndex, 8}}) || planes[1].wordBytes != 4) return {};
  SampleChannels channels;
  for (const Component& c : planes[1].used()) {
    if (c.role != kPadding) channels[c.role] = {.bits = c.bits, .fields = {{0, c.shift}}, .usesPalette = true};
  }
  return channels;
}

// Returns whether the fields lie on one grid of words and share the pixels of a word evenly.
bool hasRegularFields(const PixelLayout& layout, const SampleChannel& channel) {
  const PlaneLayout& first = layout.planes[channel.fields.front().plane];
  const auto onSameGrid = [&](const SampleChannel::Field& field) {
    return layout.planes[field.plane].shiftX == first.shiftX && layout.planes[field.plane].shiftY == first.shiftY;
  };
  return channel.shiftX >= 0 && std::has_single_bit(channel.fields.size()) &&
         std::ranges::all_of(channel.fields, onSameGrid);
}

}  // namespace

SampleChannels findChannels(const PixelLayout& layout) {
  if (layout.has(kOther)) return findSubByteChannels(layout);
  if (std::ranges::any_of(layout.planes, &PlaneLayout::palette)) return findPaletteChannels(layout);
  SampleChannels channels;
  for (int p = 0; p < std::ssize(layout.planes); ++p) {
    const PlaneLayout& plane = layout.planes[p];
    for (const Component& c : plane.used()) {
      if (c.role == kPadding || c.role == kIndex) continue;
      SampleChannel& channel = channels[c.role];
      channel.bits = c.bits;
      channel.fields.push_back({p, c.shift});
      channel.shiftX = plane.shiftX - std::countr_zero(channel.fields.size());
      channel.shiftY = plane.shiftY;
      channel.widensByRepeating = c.role == kAlpha || !layout.has(kCb);
    }
  }
  const auto isRegular = [&](const auto& entry) { return hasRegularFields(layout, entry.second); };
  return std::ranges::all_of(channels, isRegular) ? channels : SampleChannels{};
}

std::vector<SampleChannel> findOtherChannels(const PixelLayout& layout) {
  std::vector<SampleChannel> channels;
  for (int p = 0; p < std::ssize(layout.planes); ++p) {
    const PlaneLayout& plane = layout.planes[p];
    for (const Component& c : plane.used()) {
      if (c.role == kOther && !plane.palette) channels.push_back({c.bits, plane.shiftX, plane.shiftY, {{p, c.shift}}});
    }
  }
  return channels;
}

SampleReader::SampleReader(const PictureFormat& format, const PictureView& picture, const SampleChannel& channel,
                           int bits, int shiftY)
    : format_(format),
      picture_(picture),
      channel_(channel),
      bits_(bits),
      rowShift_(channel.shiftY - shiftY),
      words_(format.planeWidth(channel.fields.front().plane)),
      samples_((format.width + (1 << channel.shiftX) - 1) >> channel.shiftX) {
  if (channel.usesPalette) loadWords(picture.data[1], WordSpacing::dense(4), palette_);
}

const std::vector<uint32_t>& SampleReader::row(int y) {
  const uint32_t mask = (uint32_t{1} << channel_.bits) - 1;
  const uint32_t flip = channel_.inverted ? mask : 0;
  const int addedBits = bits_ - channel_.bits;
  const size_t samplesPerWord = channel_.fields.size();
  for (size_t field = 0; field < samplesPerWord; ++field) {
    const auto [plane, shift] = channel_.fields[field];
    loadWords(picture_.row(plane, y >> rowShift_), WordSpacing::dense(format_.layout.planes[plane].wordBytes), words_);
    if (channel_.usesPalette) std::ranges::transform(words_, words_.begin(), [&](uint32_t i) { return palette_[i]; });
    for (size_t x = field, word = 0; x < samples_.size(); x += samplesPerWord, ++word) {
      samples_[x] = ((words_[word] >> shift & mask) ^ flip) << addedBits;
    }
  }
  for (int filled = channel_.bits; channel_.widensByRepeating && filled < bits_; filled *= 2) {
    for (uint32_t& sample : samples_) sample |= sample >> filled;
  }
  return samples_;
}

}  // namespace rdv
