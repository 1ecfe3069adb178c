#include "pipeline/parallel/parallel_decoder.h"

#include <algorithm>
#include <utility>

#include "pipeline/device_chooser.h"
#include "stream/observer.h"

namespace rdv {
namespace {

// Fewer groups than this in memory would leave the workers waiting.
constexpr size_t kMinHeldGroups = 4;
// Two threads share a decoder of the other codecs with little loss, and half as many decoders take half the memory.
constexpr size_t kThreadsPerDecoder = 2;
// With those codecs, shorter groups cost more to hand over than they save.
constexpr int64_t kMinFramesPerGroup = 8;

// Film is costly to take through `screen`, and even a serial codec decodes it on several threads. Sound makes a file
// large too, but not in proportion to its pixels.
bool isMostlyFilm(const FileSummary& file) {
  constexpr uint64_t kMinGroupBytes = 4 << 20;
  constexpr double kMinBytesPerPixel = 0.03;
  const std::optional<Content> content = Content::ofFile(static_cast<double>(file.index.frames), file);
  return content && file.bytes / file.index.keys.size() >= kMinGroupBytes &&
         static_cast<double>(file.bytes) >= kMinBytesPerPixel * content->pixels;
}

}  // namespace

size_t ParallelDecoder::workersFor(const FileSummary& file, const DecoderOptions& options) {
  const Index& index = file.index;
  const size_t groups = index.keys.size();
  if (groups < 2 ||
      file.bytes / groups > GroupPool::maxHeldBytes(GroupPool::usableMemory(options.maxMemory)) / kMinHeldGroups) {
    return 1;
  }
  const size_t threads = options.runtime.scheduler->threads();
  const bool serial = std::ranges::all_of(index.spans, isSerial, &FormatSpan::codec);
  if (options.delivery != Delivery::kNowhere) return serial && !isMostlyFilm(file) ? std::min(groups, threads) : 1;
  if (std::ranges::any_of(index.spans, isSerial, &FormatSpan::codec)) return std::min(groups, threads);
  return index.frames >= kMinFramesPerGroup * std::ssize(index.keys) ? std::min(groups, threads / kThreadsPerDecoder)
                                                                     : 1;
}

ParallelDecoder::ParallelDecoder(DecoderOptions options, const DecoderFactory& makeParallelDecoder, size_t workers,
                                 bool scalar, Consumer& consumer)
    : options_(std::move(options)),
      makeParallelDecoder_(makeParallelDecoder),
      consumer_(consumer),
      pool_({.makeDecoder = makeParallelDecoder,
             .target = options_.delivery == Delivery::kNowhere ? std::nullopt
                                                               : std::optional(TranscodeTarget::temporary(scalar)),
             .threads = options_.runtime.scheduler->threads(),
             .workers = workers,
             .maxMemory = GroupPool::usableMemory(options_.maxMemory)},
            *this) {}

bool ParallelDecoder::startsGroup(const PacketBatch::Entry& frame) const { return frame.frame.kind == FrameKind::kKey; }

// The consumer gets the file's own entries, so that only their pixels have come through `screen`.
void ParallelDecoder::deliver(const GroupPool::Part& part, const PacketBatch& transcoded) {
  if (!screen_)
    screen_.emplace(DecoderOptions{
        .maxMemory = options_.maxMemory, .makeDecoder = makeParallelDecoder_, .runtime = pool_.runtime()});
  auto next = part.batch.entries.begin();
  const auto deliverUpToPicture = [&] {
    for (; next != part.batch.entries.end() && (next->track || !next->wanted || !transcoded.video); ++next)
      screen_->deliver(*next, {}, consumer_);
  };
  deliverUpToPicture();
  if (!transcoded.video) return;
  Decoder& decoder = screen_->decoderFor(CodecId::kScreen, transcoded.video->format);
  const RuntimeScope scope(pool_.runtime());
  decoder.decode(transcoded.packets(), [&](size_t /*index*/, const PictureView& picture) {
    const RuntimeScope callers(options_.runtime);  // The consumer may keep a task group for longer than the pool lasts.
    screen_->deliver(*next++, picture, consumer_);
    deliverUpToPicture();
  });
}

void ParallelDecoder::codeAlone(const GroupPool::Part& part, bool delivered) {
  screen_.reset();
  if (!single_) single_.emplace(options_);
  Observer nobody(nullptr, [](const Frame& /*frame*/) {});
  single_->decode(part.batch, delivered ? nobody : consumer_);
}

void ParallelDecoder::endAlone() {
  if (single_) losses_.insert(losses_.end(), single_->losses().begin(), single_->losses().end());
  single_.reset();
}

}  // namespace rdv
