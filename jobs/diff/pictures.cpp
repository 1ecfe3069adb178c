#include "jobs/diff/pictures.h"

#include <deque>
#include <filesystem>

#include "core/error_handling.h"
#include "core/picture/change_map.h"
#include "media/output/sink.h"
#include "media/pixel/pixel_formats.h"
#include "platform/files/file_names.h"
#include "platform/files/folders.h"
#include "stream/rgb_converter.h"

namespace rdv::diff {
namespace {

// These colours are words of the format bgr0.
constexpr uint32_t kDifferenceColour = 0xFF0000;
constexpr uint32_t kGuideColour = 0xFF00FF;
constexpr uint32_t kIgnoredColour = 0xB0D0FF;

// The frame keeps this many pixels away from the difference, and it and the lines are this thick.
constexpr int kFrameMargin = 8;
constexpr int kGuideWidth = 2;

// An image with 8 bits each of blue, green, red and either alpha or padding.
struct Image {
  VideoDescription video;
  Picture picture;

  [[nodiscard]] uint32_t& at(int x, int y) { return reinterpret_cast<uint32_t*>(picture.mutableView().row(0, y))[x]; }

  void fill(const Region& region, uint32_t colour) {
    const Region inside = intersection(region, wholePicture(video.format));
    for (int y = inside.y; y < inside.y + inside.height; ++y) {
      for (int x = inside.x; x < inside.x + inside.width; ++x) at(x, y) = colour;
    }
  }
};

// The image is not rotated or stretched as a player would do it, so that the reported rectangle applies to it.
Image toImage(const Snapshot& snapshot, bool keepsAlpha) {
  const PictureFormat& stored = snapshot.video.format;
  const bool hasAlpha = keepsAlpha && stored.layout.has(Role::kAlpha);
  const PictureFormat format{stored.width, stored.height, layoutOfPixelFormat(hasAlpha ? "bgra" : "bgr0")};
  Image image{{.format = format}, Picture(format)};
  const MutablePictureView& view = image.picture.mutableView();
  RgbConverter(snapshot.video, {.pixelBytes = 4, .blueFirst = true, .hasAlpha = hasAlpha})
      .convert(snapshot.picture.view(), view.data[0], view.stride[0]);
  return image;
}

// Returns a light grey, so that the page stays recognisable but nothing in it can be taken for a marking.
uint32_t faded(uint32_t colour) {
  const uint32_t grey = ((colour & 0xFF) + 2 * (colour >> 8 & 0xFF) + (colour >> 16 & 0xFF)) / 4;
  return (160 + grey * 95 / 255) * 0x010101;
}

Region grown(const Region& region, int by) {
  return {region.x - by, region.y - by, region.width + 2 * by, region.height + 2 * by};
}

// Draws a frame around the rectangle, and lines to it from the four edges, which show even in a thumbnail.
void drawGuides(Image& image, const Region& rectangle) {
  const Region frame = grown(rectangle, kFrameMargin + kGuideWidth);
  const int right = frame.x + frame.width;
  const int bottom = frame.y + frame.height;
  const int middleX = rectangle.x + rectangle.width / 2;
  const int middleY = rectangle.y + rectangle.height / 2;
  for (const Region& line :
       {Region{frame.x, frame.y, frame.width, kGuideWidth},
        Region{frame.x, bottom - kGuideWidth, frame.width, kGuideWidth},
        Region{frame.x, frame.y, kGuideWidth, frame.height},
        Region{right - kGuideWidth, frame.y, kGuideWidth, frame.height}, Region{0, middleY, frame.x, kGuideWidth},
        Region{right, middleY, image.video.format.width, kGuideWidth}, Region{middleX, 0, kGuideWidth, frame.y},
        Region{middleX, bottom, kGuideWidth, image.video.format.height}}) {
    image.fill(line, kGuideColour);
  }
}

Image differenceImage(const Difference& difference, std::span<const Region> ignored) {
  Image image = toImage(difference.pictures[0], false);
  const std::optional<PixelSet>& pixels = difference.pixels;
  for (int y = 0; y < image.video.format.height; ++y) {
    for (int x = 0; x < image.video.format.width; ++x)
      image.at(x, y) = !pixels || pixels->contains(x, y) ? kDifferenceColour : faded(image.at(x, y));
  }
  for (const Region& rectangle : ignored) image.fill(rectangle, kIgnoredColour);
  if (pixels) drawGuides(image, pixels->bounds());
  return image;
}

}  // namespace

std::vector<std::string> picturePaths(const std::string& folder) {
  const std::filesystem::path path(folder);
  return {path / "input.png", path / "other.png", path / "difference.png"};
}

void writePictures(const Difference& difference, std::span<const Region> ignored, const std::string& folder,
                   const Context& context) {
  const std::vector<std::string> paths = picturePaths(folder);
  makeFolders(parentFolder(paths.front()), context.guard.access());
  std::deque<OutputFile> files;
  const auto write = [&](const Image& image) {
    const std::string& path = paths[files.size()];
    OutputFile& file = files.emplace_back(path, Placement::kOnCommit, context.guard, context.interruption);
    inFile(file.name(), [&] {
      Sink sink(file.descriptor(), {SinkKind::kPng, image.video});
      sink.write(image.picture.view(), {0, 1});
      sink.finish();
    });
    file.close();
  };
  for (const Snapshot& snapshot : difference.pictures) write(toImage(snapshot, true));
  write(differenceImage(difference, ignored));
  for (OutputFile& file : files) file.commit();
}

}  // namespace rdv::diff
