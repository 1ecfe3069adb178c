// rdv-thumbnailer INPUT OUTPUT SIZE writes a PNG of a recording that fits a square of SIZE pixels. File managers run it
// as rdv.thumbnailer tells them to. It uses only the core, so it works without GStreamer and starts at once.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include "core/orientation.h"
#include "platform/files/file_io.h"
#include "platform/text.h"
#include "platform/threads/worker_pool.h"
#include "stream/observer.h"
#include "stream/rgb_converter.h"
#include "stream/stream_decoder.h"

namespace rdv {
namespace {

constexpr int kPixelBytes = 4;
constexpr RgbLayout kRgba{.pixelBytes = kPixelBytes, .hasAlpha = true};

struct Image {
  Image(int columns, int rows) : width(columns), height(rows), pixels(static_cast<size_t>(columns) * rows) {}

  [[nodiscard]] uint8_t* bytes() { return reinterpret_cast<uint8_t*>(pixels.data()); }

  int width;
  int height;
  std::vector<uint32_t> pixels;
};

Image shrink(const Frame& frame, int size) {
  const VideoDescription& video = *frame.video;
  Image whole(video.format.width, video.format.height);
  RgbConverter(video, kRgba).convert(frame.picture, whole.bytes(), whole.width * kPixelBytes);
  const bool hasAspect = video.pixelAspect.num > 0 && video.pixelAspect.den > 0;
  const double shownWidth = whole.width * (hasAspect ? toSeconds(1, video.pixelAspect) : 1);
  const double scale = std::min(size / std::max<double>(shownWidth, whole.height), 1.0);
  const auto scaled = [&](double length) { return std::max(static_cast<int>(std::lround(length * scale)), 1); };
  Image small(scaled(shownWidth), scaled(whole.height));
  if (small.width == whole.width && small.height == whole.height) return whole;
  if (stbir_resize_uint8(whole.bytes(), whole.width, whole.height, 0, small.bytes(), small.width, small.height, 0,
                         kPixelBytes) == 0) {
    throw std::bad_alloc();
  }
  return small;
}

Image turnUpright(const Image& image, Orientation turn) {
  Image upright = turn.transposed ? Image(image.height, image.width) : image;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const int column = turn.mirrorX ? image.width - 1 - x : x;
      const int row = turn.mirrorY ? image.height - 1 - y : y;
      upright.pixels[turn.transposed ? column * upright.width + row : row * upright.width + column] =
          image.pixels[y * image.width + x];
    }
  }
  return upright;
}

// Recordings often start with an empty desktop, so this aims at a third of the way. It goes no further from a key frame
// than a few megabytes and a thousand frames, to stay quick, and it takes an earlier frame in place of a damaged one.
int64_t pickFrame(Demuxer& demuxer) {
  constexpr uint64_t kMaxBytes = uint64_t{2} << 20;
  constexpr int64_t kMaxFrames = 1000;
  const FileSummary& summary = demuxer.summary();
  if (summary.index.keys.empty()) throw summary.damage.value_or(Error(ErrorKind::kDamaged, "has no whole frame"));
  const KeyPoint& key = summary.index.keyForFrame(summary.index.frames / 3);
  demuxer.reader().seek(key);
  int64_t picked = key.frame;
  while (picked < std::min(summary.index.frames / 3, key.frame + kMaxFrames) &&
         demuxer.reader().position() - key.offset < kMaxBytes) {
    const std::optional<CodedFrame> next = demuxer.skipTo(picked + 1);
    if (!next || next->frame.number != picked + 1) break;
    ++picked;
  }
  return picked;
}

void writeThumbnail(const std::string& input, const std::string& output, int size) {
  const PoolScope threads(coreCount());
  const Descriptor file = openRdv(input);
  FileSource source(file.get());
  if (!source.size()) throw Error(ErrorKind::kFailed, "is not a regular file");
  StreamDecoder decoder(source, Tolerance::kSalvage);
  const int64_t number = pickFrame(decoder.demuxer());
  Observer writer(nullptr, [&](const Frame& frame) {
    Image image = turnUpright(shrink(frame, size), Orientation::of(*frame.video));
    if (stbi_write_png(output.c_str(), image.width, image.height, kPixelBytes, image.bytes(), 0) == 0) {
      throw systemError("write " + output, errno);
    }
  });
  decoder.decodeFrames({&number, 1}, writer);
}

}  // namespace
}  // namespace rdv

int main(int count, char** arguments) {
  int size = 0;
  if (count == 4) std::from_chars(arguments[3], arguments[3] + std::string_view(arguments[3]).size(), size);
  if (size <= 0 || size > rdv::kMaxSide) {
    fmt::print(stderr, "usage: rdv-thumbnailer INPUT.rdv OUTPUT.png SIZE\n");
    return 2;
  }
  try {
    if (std::error_code ignored; std::filesystem::equivalent(arguments[1], arguments[2], ignored)) {
      throw rdv::Error(rdv::ErrorKind::kUsage, "is also the output");
    }
    rdv::writeThumbnail(arguments[1], arguments[2], size);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "rdv-thumbnailer: {}\n", rdv::printable(fmt::format("{}: {}", arguments[1], error.what())));
    return 1;
  }
}
