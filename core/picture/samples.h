#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "core/picture/picture.h"

// Reads a picture one channel at a time, wherever its layout (docs/format/pixels.md) puts that channel's bits. Exact
// repacking in media/ and the conversion to RGB in stream/ are built on it, so neither needs code for each format.
namespace rdv {

// Says where the samples of one colour, or of alpha, are stored.
struct SampleChannel {
  struct Field {
    int plane = 0;
    int shift = 0;  // of the sample's lowest bit in the word
  };

  int bits = 0;
  int shiftX = 0;  // one sample covers 2^shiftX pixels across
  int shiftY = 0;
  // Most channels have one field. Where a word covers several samples, as in yuyv422 or monob, there is a field for
  // each, from left to right.
  std::vector<Field> fields;
  bool usesPalette = false;  // the plane holds indices, and the shift applies to the palette's word
  bool inverted = false;     // 0 is white
  // A sample that widens repeats its bits, so that white stays white. That would move the levels of YUV, which gains
  // zeros instead.
  bool widensByRepeating = true;
};
using SampleChannels = std::map<Role, SampleChannel>;

// Returns the colour and alpha channels of a valid layout. The result is empty if the roles do not say what the samples
// mean, as with Bayer, XYZ and floats, or if the layout contradicts itself.
SampleChannels findChannels(const PixelLayout& layout);

// Returns one channel for each component of the role kOther, in the layout's order.
std::vector<SampleChannel> findOtherChannels(const PixelLayout& layout);

// Reads the rows of one channel. The format and the picture's pixels must outlive the reader.
class SampleReader {
 public:
  // Samples are widened to `bits`, and rows are repeated until each covers 2^shiftY rows of pixels. The channel must
  // have no more bits and no less vertical subsampling than that.
  SampleReader(const PictureFormat& format, const PictureView& picture, const SampleChannel& channel, int bits,
               int shiftY);
  // Gives the samples as they are stored, with one row for each row of pixels.
  SampleReader(const PictureFormat& format, const PictureView& picture, const SampleChannel& channel)
      : SampleReader(format, picture, channel, channel.bits, 0) {}

  // The result keeps the channel's horizontal subsampling, and lasts until the next call.
  const std::vector<uint32_t>& row(int y);

 private:
  const PictureFormat& format_;
  PictureView picture_;
  SampleChannel channel_;
  int bits_;
  int rowShift_;
  std::array<uint32_t, kPaletteEntries> palette_{};
  std::vector<uint32_t> words_;
  std::vector<uint32_t> samples_;
};

}  // namespace rdv
