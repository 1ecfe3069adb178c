// A conversion is a list of passes, each of which fills one or more bytes of every pixel in a row. Red, green, blue,
// grey and alpha each take a pass that looks its samples up in a table. YUV and XYZ take one pass for all three
// colours. Floats, Bayer and XYZ have only components of the role kOther, so their names tell them apart.

#include "stream/rgb/general_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/picture/samples.h"
#include "core/picture/yuv_matrix.h"

namespace rdv {
namespace {

using enum Role;

constexpr int kAlphaByte = 3;

// Holds the output level for each value of a sample.
using LevelTable = std::vector<uint8_t>;

// The current row of one channel.
struct SampleRow {
  const uint32_t* samples = nullptr;
  int shiftX = 0;

  uint32_t operator[](size_t x) const { return samples[x >> shiftX]; }
};

struct Pass {
  std::vector<SampleChannel> inputs;
  // Gets a reader for each input, and stores its bytes of row y.
  std::function<void(std::span<SampleReader> readers, int y, uint8_t* pixels, size_t width)> run;
};

// Maps the values from `black` to `white` to the levels 0 to 255, rounded to nearest, and clamps the others.
LevelTable makeLinearTable(int bits, int black, int white) {
  LevelTable table(size_t{1} << bits);
  const int span = white - black;
  for (int value = 0; value < std::ssize(table); ++value) {
    table[value] = static_cast<uint8_t>((std::clamp(value - black, 0, span) * 255 + span / 2) / span);
  }
  return table;
}

LevelTable makeFullRangeTable(int bits) { return makeLinearTable(bits, 0, (1 << bits) - 1); }

// Samples of fewer than 8 bits have no limited range.
LevelTable makeLumaTable(int bits, bool fullRange) {
  return fullRange || bits < 8 ? makeFullRangeTable(bits) : makeLinearTable(bits, 16 << (bits - 8), 235 << (bits - 8));
}

// Clamps a value to 0 to 1, and rounds it to a level. NaN gives 0.
uint8_t unitToLevel(double value) {
  return value > 0 ? static_cast<uint8_t>(std::lround(std::min(value, 1.0) * 255)) : 0;
}

// Maps IEEE 754 half-precision floats. Subnormal numbers round to 0, and negative ones and NaN give 0 too.
LevelTable makeHalfFloatTable() {
  constexpr int kSmallestNormal = 0x0400;
  constexpr int kInfinity = 0x7c00;
  LevelTable table(size_t{1} << 16);
  for (int half = kSmallestNormal; half <= kInfinity; ++half) {
    table[half] = unitToLevel(std::ldexp(1 + (half & 1023) / 1024.0, (half >> 10) - 15));
  }
  return table;
}

// Maps linear light, in 16 bits, through the transfer function of sRGB.
LevelTable makeSrgbTable() {
  LevelTable table(size_t{1} << 16);
  for (int value = 0; value < std::ssize(table); ++value) {
    const double light = value / 65535.0;
    table[value] = unitToLevel(light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
  }
  return table;
}

// Chooses the passes for one description and output layout.
class PassPlanner {
 public:
  PassPlanner(const VideoDescription& video, RgbLayout layout) : video_(video), layout_(layout) {}

  // Returns no passes if the layout describes no colours.
  std::vector<Pass> plan() && {
    const std::string& name = video_.format.layout.name;
    const std::vector<SampleChannel> others = findOtherChannels(video_.format.layout);
    if (const SampleChannels channels = findChannels(video_.format.layout); !channels.empty()) {
      addByRoles(channels);
    } else if (isBayer(video_.format.layout)) {
      addBayer(others);
    } else if (name.starts_with("xyz")) {
      addXyz(others);
    } else {
      addWideSamples(others);
    }
    return std::move(passes_);
  }

 private:
  // `colour` is 0 for red, 1 for green and 2 for blue.
  [[nodiscard]] int byteOfColour(int colour) const { return layout_.blueFirst ? 2 - colour : colour; }

  void addLookUp(const SampleChannel& channel, LevelTable table, int byte) {
    const auto run = [table = std::move(table), byte, shiftX = channel.shiftX](std::span<SampleReader> readers, int y,
                                                                               uint8_t* pixels, size_t width) {
      const SampleRow row{readers[0].row(y).data(), shiftX};
      for (size_t x = 0; x < width; ++x) pixels[4 * x + byte] = table[row[x]];
    };
    passes_.push_back({{channel}, run});
  }

  // Copies the first byte of each pixel to the other two colours.
  void addGreyCopy() {
    passes_.push_back({{}, [](std::span<SampleReader>, int, uint8_t* pixels, size_t width) {
                         for (size_t x = 0; x < width; ++x) pixels[4 * x + 2] = pixels[4 * x + 1] = pixels[4 * x];
                       }});
  }

  void addByRoles(const SampleChannels& channels) {
    const auto hasAll = [&](const std::array<Role, 3>& roles) {
      return std::ranges::all_of(roles, [&](Role role) { return channels.contains(role); });
    };
    const auto addColours = [&](const std::array<Role, 3>& roles, bool fullRange) {
      for (int colour = 0; colour < 3; ++colour) {
        const SampleChannel& channel = channels.at(roles[colour]);
        addLookUp(channel, makeLumaTable(channel.bits, fullRange), byteOfColour(colour));
      }
    };
    if (hasAll({kRed, kGreen, kBlue})) {
      addColours({kRed, kGreen, kBlue}, true);
    } else if (hasAll({kLuma, kCb, kCr}) && usesIdentityMatrix(video_)) {
      addColours({kCr, kLuma, kCb}, usesFullRange(video_));
    } else if (hasAll({kLuma, kCb, kCr})) {
      addYuv(channels.at(kLuma), channels.at(kCb), channels.at(kCr));
    } else if (channels.contains(kLuma)) {
      addLookUp(channels.at(kLuma), makeLumaTable(channels.at(kLuma).bits, usesFullRange(video_)), 0);
      addGreyCopy();
    }
    if (!passes_.empty() && layout_.hasAlpha && channels.contains(kAlpha)) {
      addLookUp(channels.at(kAlpha), makeFullRangeTable(channels.at(kAlpha).bits), kAlphaByte);
    }
  }

  void addYuv(const SampleChannel& luma, const SampleChannel& cb, const SampleChannel& cr) {
    const int bits = luma.bits;
    if (bits < 8 || cb.bits != bits || cr.bits != bits) return;
    const auto run = [matrix = YuvMatrix::of(video_, bits, layout_.blueFirst),
                      shiftX = std::array{luma.shiftX, cb.shiftX, cr.shiftX}](std::span<SampleReader> readers, int y,
                                                                              uint8_t* pixels, size_t width) {
      const SampleRow lumaRow{readers[0].row(y).data(), shiftX[0]};
      const SampleRow cbRow{readers[1].row(y).data(), shiftX[1]};
      const SampleRow crRow{readers[2].row(y).data(), shiftX[2]};
      for (size_t x = 0; x < width; ++x) {
        const auto grey = static_cast<int32_t>(lumaRow[x]);
        const auto cbValue = static_cast<int32_t>(cbRow[x]);
        const auto crValue = static_cast<int32_t>(crRow[x]);
        for (int byte = 0; byte < 3; ++byte) pixels[4 * x + byte] = matrix.level(byte, grey, cbValue, crValue);
      }
    };
    passes_.push_back({{luma, cb, cr}, run});
  }

  // Each colour is the mean of its samples in the pixel's square of 2x2. The name lists the square's colours, as in
  // bayer_rggb8.
  void addBayer(const std::vector<SampleChannel>& others) {
    const std::string pattern = video_.format.layout.name.substr(std::string_view("bayer_").size(), 4);
    if (others.size() != 1 || !std::ranges::is_permutation(pattern, std::string_view("rggb"))) return;
    const SampleChannel& mosaic = others.front();
    for (int colour = 0; colour < 3; ++colour) {
      // Red and blue have one sample, which is counted twice.
      const std::array places{static_cast<int>(pattern.find("rgb"[colour])),
                              static_cast<int>(pattern.rfind("rgb"[colour]))};
      const auto run = [table = makeLinearTable(mosaic.bits + 1, 0, (2 << mosaic.bits) - 2), places,
                        byte = byteOfColour(colour), shiftX = mosaic.shiftX, height = video_.format.height](
                           std::span<SampleReader> readers, int y, uint8_t* pixels, size_t width) {
        const SampleRow first{readers[0].row(inSquare(y, places[0] / 2, height)).data(), shiftX};
        const SampleRow second{readers[1].row(inSquare(y, places[1] / 2, height)).data(), shiftX};
        const int columns = static_cast<int>(width);
        for (int x = 0; x < columns; ++x) {
          const uint32_t sum = first[inSquare(x, places[0] % 2, columns)] + second[inSquare(x, places[1] % 2, columns)];
          pixels[4 * x + byte] = table[sum];
        }
      };
      passes_.push_back({{mosaic, mosaic}, run});
    }
  }

  // Returns the first or second row or column of the square around `position`. A square that the picture's edge cuts
  // off borrows from the one before.
  static int inSquare(int position, int offset, int size) {
    const int wanted = (position & ~1) + offset;
    return wanted < size ? wanted : std::max(wanted - 2, 0);
  }

  // XYZ is that of digital cinema, with a gamma of 2.6. It is stored in the order Y, X, Z.
  void addXyz(const std::vector<SampleChannel>& others) {
    const auto isLikeFirst = [&](const SampleChannel& c) { return c.bits == others[0].bits && c.shiftX == 0; };
    if (others.size() != 3 || !std::ranges::all_of(others, isLikeFirst)) return;
    std::vector<float> light(size_t{1} << others[0].bits);
    for (size_t value = 0; value < light.size(); ++value) {
      light[value] = std::pow(static_cast<float>(value) / static_cast<float>(light.size() - 1), 2.6F);
    }
    std::array<std::array<float, 3>, 3> toRgb{{{3.2409699F, -1.5373832F, -0.4986108F},
                                               {-0.9692436F, 1.8759675F, 0.0415551F},
                                               {0.0556301F, -0.2039770F, 1.0569715F}}};
    if (layout_.blueFirst) std::swap(toRgb[0], toRgb[2]);
    const auto run = [light = std::move(light), toRgb, srgb = makeSrgbTable()](std::span<SampleReader> readers, int y,
                                                                               uint8_t* pixels, size_t width) {
      const std::array rows{readers[1].row(y).data(), readers[0].row(y).data(), readers[2].row(y).data()};
      for (size_t x = 0; x < width; ++x) {
        for (size_t byte = 0; byte < 3; ++byte) {
          float sum = 0;
          for (size_t c = 0; c < 3; ++c) sum += toRgb[byte][c] * light[rows[c][x]];
          pixels[4 * x + byte] = srgb[std::lround(std::clamp(sum, 0.0F, 1.0F) * 65535)];
        }
      }
    };
    passes_.push_back({others, run});
  }

  // Handles floats and 32-bit integers. Their samples are grey, or blue, green and red, and then perhaps alpha. One of
  // 32 bits is stored as two components, with the low half first.
  void addWideSamples(const std::vector<SampleChannel>& halves) {
    const std::string& name = video_.format.layout.name;
    const bool halfFloat = name.find("f16") != std::string::npos;
    const size_t count = halfFloat ? halves.size() : halves.size() / 2;
    const auto isWhole = [](const SampleChannel& half) { return half.bits == 16 && half.shiftX == 0; };
    if (count == 0 || count > 4 || !std::ranges::all_of(halves, isWhole)) return;
    const auto add = [&](size_t sample, int byte) {
      if (halfFloat) return addLookUp(halves[sample], makeHalfFloatTable(), byte);
      add32Bits(halves[2 * sample], halves[2 * sample + 1], name.find("f32") != std::string::npos, byte);
    };
    if (count >= 3) {
      for (int colour = 0; colour < 3; ++colour) add(2 - colour, byteOfColour(colour));
    } else {
      add(0, 0);
      addGreyCopy();
    }
    if (layout_.hasAlpha && count % 2 == 0) add(count - 1, kAlphaByte);
  }

  void add32Bits(const SampleChannel& low, const SampleChannel& high, bool isFloat, int byte) {
    const auto run = [isFloat, byte](std::span<SampleReader> readers, int y, uint8_t* pixels, size_t width) {
      const uint32_t* lowRow = readers[0].row(y).data();
      const uint32_t* highRow = readers[1].row(y).data();
      for (size_t x = 0; x < width; ++x) {
        const uint32_t bits = lowRow[x] | highRow[x] << 16;
        pixels[4 * x + byte] = unitToLevel(isFloat ? std::bit_cast<float>(bits) : bits / double{UINT32_MAX});
      }
    };
    passes_.push_back({{low, high}, run});
  }

  const VideoDescription& video_;
  RgbLayout layout_;
  std::vector<Pass> passes_;
};

}  // namespace

bool isBayer(const PixelLayout& layout) { return layout.name.starts_with("bayer_"); }

RgbRowConverter findGeneralRowConverter(const VideoDescription& video, RgbLayout layout) {
  std::vector<Pass> passes = PassPlanner(video, layout).plan();
  if (passes.empty()) return {};
  return [passes = std::move(passes), whole = video.format](const PictureView& picture, const RgbRowWriter& writer) {
    const PictureFormat format{static_cast<int>(writer.width()), whole.height, whole.layout};
    std::vector<std::vector<SampleReader>> readers(passes.size());
    for (size_t pass = 0; pass < passes.size(); ++pass) {
      for (const SampleChannel& input : passes[pass].inputs) readers[pass].emplace_back(format, picture, input);
    }
    writer.writeRows([&](int y, uint8_t* pixels) {
      std::fill_n(pixels, 4 * format.width, 255);  // for a fourth byte that no pass writes
      for (size_t pass = 0; pass < passes.size(); ++pass) passes[pass].run(readers[pass], y, pixels, writer.width());
    });
  };
}

}  // namespace rdv
