// rdv-thumbnailer INPUT OUTPUT SIZE writes a PNG of a recording that fits a square of SIZE pixels. File managers run it
// as rdv.thumbnailer tells them to. It uses only the core, so it works without GStreamer and starts at once.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include "core/error_handling.h"
#include "core/orientation.h"
#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "platform/parse_values.h"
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
  Size shown = naturalSize(video);
  if (Orientation::of(video).transposed) std::swap(shown.width, shown.height);
  const double scale = std::min(static_cast<double>(size) / std::max(shown.width, shown.height), 1.0);
  const auto scaled = [&](int length) { return std::max(static_cast<int>(std::lround(length * scale)), 1); };
  Image small(scaled(shown.width), scaled(shown.height));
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

std::vector<uint8_t> toPng(Image image) {
  std::vector<uint8_t> png;
  const auto keep = [](void* into, void* bytes, int count) {
    const auto* first = static_cast<const uint8_t*>(bytes);
    static_cast<std::vector<uint8_t>*>(into)->assign(first, first + count);
  };
  if (stbi_write_png_to_func(keep, &png, image.width, image.height, kPixelBytes, image.bytes(), 0) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

std::vector<uint8_t> makeThumbnail(const std::string& input, int size) {
  const PoolScope threads(coreCount());
  const Descriptor file = openRdv(input);
  FileSource source(file.get());
  if (!source.size()) throw Error(ErrorKind::kFailed, "is not a regular file");
  StreamDecoder decoder(source, Tolerance::kSalvage);
  const int64_t number = pickFrame(decoder.demuxer());
  std::vector<uint8_t> png;
  Observer keeper(nullptr, [&](const Frame& frame) {
    png = toPng(turnUpright(shrink(frame, size), Orientation::of(*frame.video)));
  });
  decoder.decodeFrames({&number, 1}, keeper);
  return png;
}

void writeThumbnail(const std::string& input, const std::string& output, int size) {
  OutputGuard guard(true);  // A file manager may have created the output already.
  guard.protectInput(input);
  Interruption interruption;
  const std::vector<uint8_t> png = inFile(input, [&] { return makeThumbnail(input, size); });
  OutputFile file(output, Placement::kOnCommit, guard, interruption);
  inFile(file.name(), [&] { FileSink(file.descriptor()).write(png); });
  file.commit();
}

}  // namespace
}  // namespace rdv

int main(int count, char** arguments) {
  const int64_t size = count == 4 ? rdv::parseWholeNumber(arguments[3]).value_or(0) : 0;
  if (size == 0 || size > rdv::kMaxSide) {
    fmt::print(stderr, "usage: rdv-thumbnailer INPUT.rdv OUTPUT.png SIZE\n");
    return 2;
  }
  try {
    rdv::writeThumbnail(arguments[1], arguments[2], static_cast<int>(size));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "rdv-thumbnailer: {}\n", rdv::printable(error.what()));
    return 1;
  }
}
