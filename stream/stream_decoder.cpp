// The decoder gathers the demuxer's frames into a batch, and gives that to the codec in one call. To reach a frame, it
// seeks to the key frame before it, unless decoding can go on from the last frame that was read. The frames on the way
// are decoded but not delivered. If a checkpoint lies on the way, the frames up to it are only read.

#include "stream/stream_decoder.h"

#include <algorithm>
#include <utility>

#include "stream/observer.h"

namespace rdv {
namespace {

// Frames that are not wanted cost less and keep nobody waiting, so a batch may have more of them.
constexpr size_t kMaxWantedEntries = 64;
constexpr size_t kMaxBatchEntries = 512;

constexpr size_t kMaxRememberedRepeats = 32;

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
  while (next != numbers.end() && deliverAgain(*next, consumer)) ++next;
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

// Delivers the frame if it is known to have the last decoded picture, and returns whether it did. It sends the decoder
// a repeat packet, which returns that picture without decoding anything.
bool StreamDecoder::deliverAgain(int64_t number, Consumer& consumer) {
  if (!position_) return false;
  const int64_t back = position_->frame.number - number;
  if (back < 0 || back > std::ssize(samePicture_)) return false;
  Frame frame = back == 0 ? position_->frame : samePicture_.end()[-static_cast<ptrdiff_t>(back)];
  Observer asOriginalFrame(nullptr, [&](const Frame& repeat) {
    frame.picture = repeat.picture;
    consumer.take(frame);
  });
  batch_.codec = position_->codec;
  batch_.add(frame, {FrameKind::kRepeat, frame.digest, {}});
  decodeGathered(asOriginalFrame);
  return true;
}

void StreamDecoder::moveTo(CodedFrame frame) {
  if (position_ && frame.frame.kind == FrameKind::kRepeat && frame.frame.number == position_->frame.number + 1) {
    if (samePicture_.size() == kMaxRememberedRepeats) samePicture_.pop_front();
    samePicture_.push_back(std::move(position_->frame));
  } else {
    samePicture_.clear();
  }
  position_ = {std::move(frame.frame), frame.codec};
}

void StreamDecoder::seek(const KeyPoint& key, int64_t target) {
  const bool goesOn = position_ && key.frame <= position_->frame.number + 1 && position_->frame.number < target;
  const int64_t first = goesOn ? position_->frame.number + 1 : key.frame;
  if (!goesOn) {
    position_.reset();
    demuxer().reader().seek(key);
  }
  Checkpoints& checkpoints = decoder_.checkpoints();
  const Checkpoints::Item* checkpoint = checkpoints.findLast(first, target);
  if (checkpoint != nullptr && !resumeAt(*checkpoint)) {
    checkpoints.clear();
    demuxer().reader().seek(key);
  }
  checkpoints.startSeek(position_ ? position_->frame.number + 1 : key.frame, target);
}

// Reads on to the checkpoint's frame, and restores the decoder. Returns false if the file no longer has that frame.
bool StreamDecoder::resumeAt(const Checkpoints::Item& checkpoint) {
  const auto& [number, entry] = checkpoint;
  position_.reset();
  std::optional<CodedFrame> coded = demuxer().skipTo(number);
  if (!coded || coded->frame.number != number || coded->frame.digest != entry.digest) return false;
  decoder_.restore(*entry.state);
  moveTo(std::move(*coded));
  return true;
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
  size_t maxWanted = kMaxWantedEntries;
  // What has come through a pipe is decoded before the next bytes are waited for.
  for (size_t wantedFrames = 0;
       batch_.entries.empty() ||
       (wantedFrames < maxWanted && batch_.entries.size() < kMaxBatchEntries && demuxer().reader().ready());) {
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
    wantedFrames += isWanted ? 1 : 0;
    bool endsBatch = frame.number >= last;
    // A repeat does not change a decoder's state, so one that is not wanted can be left out.
    if (isWanted || frame.kind != FrameKind::kRepeat) {
      if (!batch_.video && decoder_.options().makeDecoder) {
        const Decoder& decoder = decoder_.decoderFor(coded->codec, frame.video->format);
        // A decoder that gains nothing from batches may take long for each frame, and the caller's plans can change
        // only between batches.
        maxBytes = decoder.batchFrames() == 1 ? 1 : std::max(maxBytes, decoder.batchBytes());
        maxWanted = std::max(maxWanted, decoder.batchFrames());
      }
      endsBatch = endsBatch || batch_.bytes + frame.bytes >= maxBytes;
      batch_.codec = coded->codec;
      // The demuxer holds the last packet until its next call, so a large one is never copied.
      (endsBatch ? batch_.addBorrowed(frame, coded->packet) : batch_.add(frame, coded->packet)).wanted = isWanted;
    }
    const bool saves =
        decoder_.checkpoints().isDueAfter(frame.number, frame.kind != FrameKind::kRepeat) && decoder_.canSave();
    if (saves) {
      decodeGathered(consumer);
      decoder_.save(frame);
    }
    moveTo(std::move(*coded));
    if (endsBatch || saves) break;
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
