// The decoder gathers the demuxer's frames into a batch, and gives that to the codec in one call. To reach a frame, it
// seeks to the key frame before it, unless decoding can go on from the last frame that was read. The frames on the way
// are decoded but not delivered.

#include "stream/stream_decoder.h"

#include <algorithm>
#include <utility>

#include "stream/observer.h"

namespace rdv {
namespace {

constexpr size_t kMaxBatchEntries = 64;

Error lostFrame(int64_t number) { return Error(ErrorKind::kDamaged, "is lost to damage").atFrame(number); }

}  // namespace

StreamDecoder::StreamDecoder(ByteSource& source, Tolerance tolerance, DecoderOptions options)
    : tolerance_(tolerance), demuxer_(std::in_place, source, tolerance), decoder_(std::move(options)) {}

// Tolerance::kSalvage would treat a pause in the bytes as the end of the file, so Tolerance::kFollow replaces it.
StreamDecoder::StreamDecoder(Tolerance tolerance, DecoderOptions options)
    : tolerance_(tolerance == Tolerance::kStrict ? tolerance : Tolerance::kFollow),
      pushed_(std::make_unique<PushedSource>()),
      moreToCome_(true),
      decoder_(std::move(options)) {}

void StreamDecoder::setOptions(DecoderOptions options) {
  position_.reset();
  decoder_ = BatchDecoder(std::move(options));
}

void StreamDecoder::push(std::span<const uint8_t> bytes, Consumer& consumer) {
  if (!moreToCome_) throw Error(ErrorKind::kUsage, "this decoder takes no more bytes");
  if (recordingEnded_) return;
  try {
    pushed_->push(bytes);
    if (isOpen() || pushed_->canOpen(tolerance_)) decodePushed(consumer);
  } catch (...) {
    moreToCome_ = false;
    throw;
  }
}

void StreamDecoder::finish(Consumer& consumer) {
  if (std::exchange(moreToCome_, false)) decodePushed(consumer);
}

void StreamDecoder::decodePushed(Consumer& consumer) {
  if (!isOpen()) demuxer_.emplace(*pushed_, tolerance_);
  const FrameFilter all = [](const Frame& /*frame*/) { return true; };
  while (decodeBatch(INT64_MAX, all, consumer)) continue;
}

void StreamDecoder::decodeFrames(std::span<const int64_t> numbers, Consumer& consumer) {
  const Index& index = demuxer().summary().index;
  for (const int64_t number : numbers) index.requireFrame(number);
  auto next = numbers.begin();
  if (next != numbers.end() && position_ && position_->frame.number == *next) {
    deliverAgain(consumer);
    ++next;
  }
  while (next != numbers.end()) {
    const KeyPoint& key = index.keyForFrame(*next);
    const auto groupEnd = std::find_if(next, numbers.end(), [&](int64_t n) { return index.keyForFrame(n) != key; });
    const FrameFilter wanted = [&](const Frame& frame) {
      if (frame.number > *next) throw lostFrame(*next);
      if (frame.number < *next) return false;
      ++next;
      return true;
    };
    seek(key, *next);
    while (next != groupEnd) {
      if (!decodeBatch(*(groupEnd - 1), wanted, consumer)) throw lostFrame(*next);
    }
  }
}

// Delivers the last decoded frame again. It sends the decoder a repeat packet, which returns the last picture without
// decoding anything.
void StreamDecoder::deliverAgain(Consumer& consumer) {
  Frame frame = position_->frame;
  Observer asOriginalFrame(nullptr, [&](const Frame& repeat) {
    frame.picture = repeat.picture;
    consumer.take(frame);
  });
  batch_.codec = position_->codec;
  batch_.add(frame, {FrameKind::kRepeat, frame.digest, {}});
  decodeGathered(asOriginalFrame);
}

void StreamDecoder::seek(const KeyPoint& key, int64_t target) {
  if (position_ && key.frame <= position_->frame.number + 1 && position_->frame.number < target) return;
  position_.reset();
  demuxer().reader().seek(key);
}

bool StreamDecoder::decodeBatch(int64_t last, const FrameFilter& wanted, Consumer& consumer) {
  bool more = false;
  try {
    more = gatherBatch(last, wanted, consumer);
  } catch (...) {
    position_.reset();
    decodeGathered(consumer);  // The frames before the failure are good.
    throw;
  }
  decodeGathered(consumer);
  return more;
}

bool StreamDecoder::gatherBatch(int64_t last, const FrameFilter& wanted, Consumer& consumer) {
  size_t maxBytes = decoder_.options().batchBytes;
  // What has come through a pipe is decoded before the next bytes are waited for.
  while (batch_.entries.empty() || (batch_.entries.size() < kMaxBatchEntries && demuxer().reader().ready())) {
    std::optional<Demuxer::Item> item = nextItem();
    if (!item) return false;
    auto* coded = std::get_if<CodedFrame>(&*item);
    if (coded == nullptr) {
      batch_.add(std::get<TrackPacket>(std::move(*item)));
      continue;
    }
    const Frame& frame = coded->frame;
    if (batch_.video && batch_.video != frame.video) decodeGathered(consumer);
    const bool isWanted = wanted(frame);
    bool endsBatch = frame.number >= last;
    // A repeat does not change a decoder's state, so one that is not wanted can be left out.
    if (isWanted || frame.kind != FrameKind::kRepeat) {
      if (!batch_.video && decoder_.options().makeDecoder) {
        maxBytes = std::max(maxBytes, decoder_.decoderFor(coded->codec, frame.video->format).batchBytes());
      }
      endsBatch = endsBatch || batch_.bytes + frame.bytes >= maxBytes;
      batch_.codec = coded->codec;
      // The demuxer holds the last packet until its next call, so a large one is never copied.
      (endsBatch ? batch_.addBorrowed(frame, coded->packet) : batch_.add(frame, coded->packet)).wanted = isWanted;
    }
    position_ = {std::move(coded->frame), coded->codec};
    if (endsBatch) break;
  }
  return true;
}

void StreamDecoder::decodeGathered(Consumer& consumer) {
  try {
    decoder_.decode(batch_, consumer);
  } catch (...) {
    position_.reset();
    batch_.clear();
    throw;
  }
  batch_.clear();
}

std::optional<Demuxer::Item> StreamDecoder::nextItem() {
  if (!moreToCome_) return demuxer().next();
  if (!demuxer().reader().poll()) return std::nullopt;
  try {
    std::optional<Demuxer::Item> item = demuxer().next();
    recordingEnded_ = !item;
    return item;
  } catch (const Error& error) {
    // The search for a good chunk after damage can run out of bytes, and goes on with the next ones.
    if (error.kind() != ErrorKind::kUnfinished) throw;
    return std::nullopt;
  }
}

}  // namespace rdv
