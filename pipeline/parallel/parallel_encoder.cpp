#include "pipeline/parallel/parallel_encoder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/runtime/parallel.h"

namespace rdv {
namespace {

TranscodeTarget targetOf(const EncoderOptions& options, bool scalar) {
  return {options.codec->id, {.effort = options.effort, .scalar = scalar, .seekTime = options.seekTime}};
}

}  // namespace

// The encoder of the first pass. It codes frames as `screen`, except that the rest of a run which is too large to hold
// goes straight to the final encoder.
class ParallelEncoder::Router final : public Encoder {
 public:
  Router(ParallelEncoder& owner, const PictureFormat& format)
      : owner_(owner), format_(format), screen_(makeScreenEncoder()), batchFrames_(screen_->batchFrames()) {}

  [[nodiscard]] size_t batchFrames() const override { return batchFrames_; }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    if (owner_.encodesDirectly_) {
      const auto nextRun = std::ranges::find(frames, true, &InputFrame::key);
      screen_.reset();  // It misses these frames.
      owner_.single_->encode({frames.begin(), nextRun}, sink);
      frames = {nextRun, frames.end()};
      if (frames.empty()) return;
      owner_.encodesDirectly_ = false;
      screen_ = makeScreenEncoder();
    }
    screen_->encode(frames, sink);
  }

 private:
  [[nodiscard]] std::unique_ptr<Encoder> makeScreenEncoder() const {
    return TranscodeTarget::temporary(owner_.target_.settings.scalar).makeEncoder(format_);
  }

  ParallelEncoder& owner_;
  PictureFormat format_;
  std::unique_ptr<Encoder> screen_;
  size_t batchFrames_;
};

size_t ParallelEncoder::workersFor(const EncoderOptions& options, const PictureFormat& first, double seconds,
                                   const RuntimeOptions& runtimeOptions) {
  if (!isSerial(options.codec->id)) return 1;
  // A last run that is less than half as long as the others saves less than the first pass costs.
  const Nanoseconds interval = std::max<Nanoseconds>(options.keyInterval.value_or(kDefaultKeyInterval), 1);
  const double runs = std::round(seconds / toSeconds(interval, kNanosecondTimeBase));
  const uint64_t encodersThatFit =
      GroupPool::usableMemory(runtimeOptions.maxMemory) / targetOf(options, false).encoderBytes(first);
  const uint64_t maxWorkers = std::min<uint64_t>(threadCount(), encodersThatFit);
  return static_cast<size_t>(std::max(1.0, std::min(runs, static_cast<double>(maxWorkers))));
}

ParallelEncoder::ParallelEncoder(const EncoderOptions& options, const PictureFormat& first, size_t workers,
                                 const RuntimeOptions& runtimeOptions, StreamEncoder::BatchSink sink)
    : target_(targetOf(options, runtimeOptions.scalar)),
      sink_(std::move(sink)),
      pool_({.makeDecoder = cpuDecoders(runtimeOptions.scalar),
             .target = target_,
             .threads = runtime_.scheduler->threads(),
             .workers = workers,
             .maxMemory = GroupPool::usableMemory(runtimeOptions.maxMemory)},
            *this),
      firstPass_(
          options, first,
          [this](CodecId /*codec*/, const EncoderSettings& settings) {
            return std::make_unique<Router>(*this, settings.format);
          },
          pool_.runtime()) {}

void ParallelEncoder::encode(std::span<StreamItem> items) {
  // The pool gets the batches afterwards, so that the way of coding changes only between calls of the first pass.
  std::vector<PacketBatch> batches;
  firstPass_.encode(items, [&](PacketBatch& batch) {
    batch.codec = CodecId::kScreen;
    batches.push_back(std::exchange(batch, {}));
  });
  for (PacketBatch& batch : batches) pool_.add(std::move(batch));
  // A run that has only track packets so far has no encoder yet.
  encodesDirectly_ = packetsAreFinal_ = pool_.passesThrough() && single_->hasEncoder();
}

void ParallelEncoder::deliver(const GroupPool::Part& part, const PacketBatch& transcoded) {
  PacketBatch batch{.codec = target_.codec};
  const std::vector<Packet> packets = transcoded.packets();
  auto next = packets.begin();
  for (const PacketBatch::Entry& entry : part.batch.entries) {
    if (entry.track) {
      batch.add(*entry.track);
    } else {
      batch.add(entry.frame, *next++);
    }
  }
  sink_(batch);
}

void ParallelEncoder::codeAlone(const GroupPool::Part& part, bool delivered) {
  packetsAreFinal_ = packetsAreFinal_ && !part.startsGroup;
  if (packetsAreFinal_) return deliver(part, part.batch);
  // One encoder has no memory limit, and these packets are our own.
  if (!single_) single_.emplace(cpuDecoders(target_.settings.scalar), target_, UINT64_MAX, runtime_);
  const PacketBatch transcoded = single_->transcode(part.batch, part.startsGroup);
  if (!delivered) deliver(part, transcoded);
}

}  // namespace rdv
