#include "jobs/diff/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/advice.h"
#include "core/error_handling.h"
#include "pipeline/read/input.h"
#include "platform/text.h"
#include "stream/changed_tiles.h"
#include "stream/observer.h"

namespace rdv::diff {
namespace {

// This covers a picture's entries in the timeline and in the alignment, with room for their growth.
constexpr uint64_t kBytesPerPicture = 512;
constexpr int64_t kFramesPerProgress = 1024;
// A visitor can stop a pass only after this many pictures have been decoded.
constexpr size_t kPicturesPerBatch = 64;

}  // namespace

Recording::Recording(const std::string& path, std::vector<Region> ignored, const RuntimeOptions& options,
                     std::function<void(int64_t frame)> onFrame)
    : name_(inputName(path)),
      ignored_(std::move(ignored)),
      maxMemory_(options.maxMemory),
      onFrame_(std::move(onFrame)),
      chooser_(options, std::nullopt) {
  inFile(name_, [&] {
    source_ = openRdvSource(isRereadable(path) ? path : pipe_.emplace(path, Tolerance::kStrict).spool());
    decoder_ = std::make_unique<StreamDecoder>(
        *source_, Tolerance::kStrict, DecoderOptions{.maxMemory = maxMemory_, .makeDecoder = chooser_.decoders()});
    if (const std::optional<Error>& damage = summary().damage) throw Error(*damage);
  });
}

Timeline Recording::list(const Selection& part, Nanoseconds settleTime) {
  return inFile(name_, [&] {
    std::vector<ShownPicture> pictures = listPictures(part);
    if (std::ranges::none_of(pictures, &ShownPicture::inPart)) {
      const Index& index = summary().index;
      throw Error(ErrorKind::kFailed, fmt::format("has no frame to compare; it ends at {:.3f} s, before frame {}",
                                                  index.duration(), index.frames));
    }
    return Timeline(std::move(pictures), settleTime);
  });
}

std::vector<ShownPicture> Recording::listPictures(const Selection& part) {
  std::vector<ShownPicture> pictures;
  std::optional<ShownPicture> last;  // A frame shows until the next one starts, so it waits here for that.
  const auto addLast = [&] {
    last->inPart = part.wants(last->frame, last->start, last->end);
    appendPicture(pictures, *last);
    if (pictures.size() * kBytesPerPicture <= maxMemory_) return;
    throw Error(ErrorKind::kFailed, fmt::format("has more than {} pictures, which is all that {} allows to compare",
                                                maxMemory_ / kBytesPerPicture, nameOf(Setting::kMemoryLimit)));
  };
  std::shared_ptr<const VideoDescription> video;
  uint64_t keyOfFormat = 0;
  while (const std::optional<CodedFrame> coded = decoder_->demuxer().skipTo(0)) {
    const Frame& frame = coded->frame;
    if (frame.number % kFramesPerProgress == 0) onFrame_(frame.number);
    if (frame.video != video) {
      video = frame.video;
      keyOfFormat = formatKey(video->format);
    }
    if (last) {
      last->end = frame.start;
      addLast();
    }
    last = {.key = frame.digest ^ keyOfFormat, .frame = frame.number, .start = frame.start, .end = frame.end()};
  }
  if (last) addLast();
  return pictures;
}

void Recording::decode(const Timeline& timeline, std::span<const Position> positions, const Visitor& visit) {
  std::optional<SquareGrid> grid;
  std::vector<uint64_t> tilesBefore;
  auto position = positions.begin();
  bool goesOn = true;
  Observer observer(nullptr, [&](const Frame& frame) {
    if (!goesOn) return;
    const PictureFormat& format = frame.video->format;
    const bool startsAnew = !grid || grid->format() != format;
    if (startsAnew) {
      grid.emplace(format, ignored_);
      tilesBefore.clear();
    }
    const std::span<const uint64_t> tiles = decoder_->batchDecoder().tileDigests();
    const std::vector<size_t> changed = grid->squaresOf(changedRegions(format, tilesBefore, tiles));
    tilesBefore.assign(tiles.begin(), tiles.end());
    ++decodedPictures_;
    goesOn = visit({*position++, frame, *grid, startsAnew, changed});
  });
  for (size_t first = 0; goesOn && first < positions.size(); first += kPicturesPerBatch) {
    std::vector<int64_t> frames;
    for (size_t i = first; i < std::min(positions.size(), first + kPicturesPerBatch); ++i)
      frames.push_back(timeline[positions[i]].frame);
    onFrame_(frames.front());
    inFile(name_, [&] { decoder_->decodeFrames(frames, observer); });
  }
}

void Recording::decode(const Timeline& timeline, Stretch stretch, const Visitor& visit) {
  std::vector<Position> positions(stretch.end - stretch.first);
  std::iota(positions.begin(), positions.end(), stretch.first);
  decode(timeline, positions, visit);
}

Snapshot Recording::snapshot(const Timeline& timeline, Position position) {
  std::optional<Snapshot> copy;
  decode(timeline, Stretch{position, position + 1}, [&](const DecodedPicture& decoded) {
    const VideoDescription& video = *decoded.frame.video;
    copy = Snapshot{position, video, decoded.grid, Picture(video.format)};
    copyPixels(video.format, decoded.frame.picture, copy->picture.mutableView());
    return true;
  });
  return std::move(copy).value();
}

}  // namespace rdv::diff
