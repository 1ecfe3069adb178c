#include "player/preview/thumbnailer.h"

#include <algorithm>

#include "stream/observer.h"

namespace rdv::player {
namespace {

constexpr size_t kMaxThumbnails = 64;
constexpr size_t kBatchBytes = size_t{256} << 10;  // The request is checked only between batches.

}  // namespace

Thumbnailer::Thumbnailer(ByteSource& source, const FrameTable& frameTable, uint64_t maxMemory, WakeCallback wake)
    : frameTable_(frameTable),
      maxMemory_(maxMemory),
      wake_(std::move(wake)),
      decoder_(source, Tolerance::kFollow),
      worker_(std::bind_front(&Thumbnailer::step, this)) {}

Thumbnailer::Result Thumbnailer::ask(std::optional<Nanoseconds> time, Size box) {
  const std::optional<FramePosition> position = time ? frameTable_.atTime(*time) : std::nullopt;
  const std::optional<KeyPoint> key =
      position && !position->lostFrom ? frameTable_.keyForPicture(position->picture) : std::nullopt;
  if (!position || !key) {
    worker_.ask({});
    return {};
  }
  worker_.ask(Request{*key, position->picture, box});
  const std::lock_guard lock(mutex_);
  Entry nearest{key->frame - 1};
  for (const Entry& entry : cache_) {
    if (entry.picture > nearest.picture && entry.picture <= position->picture) nearest = entry;
  }
  return {nearest.thumbnail, nearest.picture == position->picture};
}

bool Thumbnailer::has(int64_t picture) {
  const std::lock_guard lock(mutex_);
  return std::ranges::find(cache_, picture, &Entry::picture) != cache_.end();
}

void Thumbnailer::put(Entry entry) {
  {
    const std::lock_guard lock(mutex_);
    if (cache_.size() == kMaxThumbnails) cache_.pop_front();
    cache_.push_back(std::move(entry));
  }
  wake_();
}

bool Thumbnailer::step(const std::optional<Request>& request) {
  if (std::exchange(decoding_, request.has_value()) != request.has_value())
    decoder_.setOptions({.maxMemory = maxMemory_, .batchBytes = kBatchBytes});
  if (!request || has(request->picture)) return false;
  const int64_t picture = has(request->key.frame) ? request->picture : request->key.frame;
  try {
    decodeTowards(picture, *request);
  } catch (const Error&) {
    put({picture});  // Playing reports the cause when it gets there.
  }
  return true;
}

void Thumbnailer::decodeTowards(int64_t picture, const Request& request) {
  const auto missing = [] { return Error(ErrorKind::kDamaged, "the picture is missing"); };
  const auto wanted = [&](const Frame& frame) {
    if (frame.number > picture) throw missing();
    return frame.number == picture;
  };
  Observer observer(nullptr, [&](const Frame& frame) {
    put({picture, std::make_shared<Thumbnail>(makeThumbnail(*frame.video, frame.picture, request.box))});
  });
  decoder_.seek(request.key, picture);
  if (!decoder_.decodeBatch(picture, wanted, observer) && !has(picture)) throw missing();
}

}  // namespace rdv::player
