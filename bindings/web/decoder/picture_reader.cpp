#include "bindings/web/decoder/picture_reader.h"

#include "bindings/web/decoder/host.h"
#include "core/error_handling.h"
#include "core/orientation.h"
#include "core/picture/change_map.h"
#include "stream/changed_tiles.h"
#include "stream/observer.h"

namespace rdv::web {
namespace {

constexpr int kRgbaBytes = 4;
// WebAssembly addresses 4 GiB in all, and the RGBA picture and the table of frames need their share.
constexpr uint64_t kMaxDecoderBytes = uint64_t{3} << 29;
constexpr size_t kBatchBytes = size_t{256} << 10;

}  // namespace

PictureReader::PictureReader(ByteSource& source, FrameTable& table)
    : table_(table),
      decoder_(source, Tolerance::kSalvage, {.maxMemory = kMaxDecoderBytes, .batchBytes = kBatchBytes}) {}

void PictureReader::decodeTowards(int64_t picture) {
  if (const std::optional<KeyPoint> key = table_.keyForPicture(picture)) {
    try {
      return decodeBatch(*key, picture);
    } catch (const Error& error) {
      if (!isBadData(error)) throw;
      // Whatever frame the error names, the wanted picture must be given up, or it would be tried for ever.
      table_.markUndecodable(std::clamp(error.frame().value_or(picture), key->frame, picture), error.cause());
    }
  }
  const Result lost("lost");
}

void PictureReader::prepareMemory() const {
  constexpr size_t kPictures = 4;
  constexpr size_t kMaxBytes = size_t{64} << 20;
  constexpr size_t kPageBytes = 4096;
  const size_t bytes = kPictures * std::min(rgba_.size(), kMaxBytes / kPictures);
  // The heap keeps the block when it is freed. Without `volatile`, the compiler would leave all of this out.
  const auto block = std::make_unique_for_overwrite<volatile uint8_t[]>(bytes);
  for (size_t at = 0; at < bytes; at += kPageBytes) block[at] = 0;
}

void PictureReader::decodeBatch(const KeyPoint& key, int64_t picture) {
  const auto changedFile = [&] {
    return Error(ErrorKind::kDamaged, "the file has changed while it played").atFrame(picture);
  };
  bool reached = false;
  const auto wanted = [&](const Frame& frame) {
    if (frame.number > picture) throw changedFile();
    reached = frame.number == picture;
    return reached;
  };
  Observer observer(nullptr, [&](const Frame& frame) { handOver(frame); });
  decoder_.seek(key, picture);
  if (!decoder_.decodeBatch(picture, wanted, observer) && !reached) throw changedFile();
}

// The decoder has checked the frame's digest by now.
void PictureReader::handOver(const Frame& frame) {
  const VideoDescription& video = *frame.video;
  const PictureFormat& format = video.format;
  const ptrdiff_t stride = ptrdiff_t{kRgbaBytes} * format.width;
  if (video_ != frame.video) {
    converter_.emplace(video, *findRgbLayout("rgba"));
    rgbaBlock_.reset();
    rgbaBlock_ = allocateHost(static_cast<size_t>(stride) * format.height);
    rgba_ = {rgbaBlock_.get(), static_cast<size_t>(stride) * format.height};
    lastDigests_.clear();
    video_ = frame.video;
  }
  const Orientation orientation = Orientation::of(video);
  const Size natural = naturalSize(video);
  Result result("picture");
  result.integer("width", format.width)
      .integer("height", format.height)
      .integer("naturalWidth", natural.width)
      .integer("naturalHeight", natural.height)
      .flag("mirrorX", orientation.mirrorX)
      .flag("mirrorY", orientation.mirrorY)
      .flag("transposed", orientation.transposed)
      .integer("primaries", video.colour.primaries)
      .integer("transfer", video.colour.transfer)
      .text("codec", codecName(decoder_.batchDecoder().codec()))
      .text("pixelFormat", format.layout.name)
      .borrowedBytes("rgba", rgba_);
  if (frame.wallClock) result.number("wallClock", toSeconds(*frame.wallClock, kMicrosecondTimeBase));

  const std::span<const uint64_t> digests = decoder_.batchDecoder().tileDigests();
  std::vector<Region> regions = changedRegions(format, lastDigests_, digests);
  if (!regions.empty() && !converter_->convertsRegions()) regions = {wholePicture(format)};
  for (const Region& region : regions) {
    converter_->convertRegion(frame.picture, region, rgba_.data(), stride);
    Result("region")
        .integer("x", region.x)
        .integer("y", region.y)
        .integer("width", region.width)
        .integer("height", region.height);
  }
  lastDigests_.assign(digests.begin(), digests.end());
}

}  // namespace rdv::web
