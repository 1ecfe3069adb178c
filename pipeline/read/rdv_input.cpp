#include "pipeline/read/rdv_input.h"

#include <algorithm>
#include <future>
#include <utility>

#include "core/error_handling.h"
#include "pipeline/codecs.h"
#include "pipeline/read/packet_reader.h"
#include "platform/threads/queue.h"

namespace rdv {
namespace {

constexpr size_t kBatchEntries = 256;
constexpr size_t kCpuBatchBytes = size_t{2} << 20;
constexpr size_t kGpuBatchBytes = size_t{32} << 20;
constexpr size_t kQueuedBatches = 2;

Tolerance toleranceOf(const InputOptions& options) {
  return options.salvage ? Tolerance::kSalvage : Tolerance::kStrict;
}

// Returns false if only reading can tell the origin.
bool setOrigin(Cutter& cutter, const RdvFile& file) {
  const std::optional<FileSummary>& survey = file.survey();
  if (!survey || survey->index.keys.empty()) return false;
  const KeyPoint& first = survey->index.keys.front();
  cutter.setOrigin(first.pts, survey->index.spans[first.span].video);
  return true;
}

// Lists the selected frames in a pass of its own.
TimeSpan findSpan(const RdvFile& file, const Selection& selection) {
  Cutter cutter({selection, Tracks::kNone}, file.reader().metadata());
  setOrigin(cutter, file);
  ignoringBadData([&] {
    readPackets(file, cutter, {kBatchEntries, kCpuBatchBytes}, [](PacketBatch& /*batch*/) { return true; });
  });
  return cutter.span();
}

}  // namespace

RdvInput::RdvInput(const std::string& path, const InputOptions& options, Pixels pixels, const Context& context)
    : Input(path, context.interruption),
      file_(path, toleranceOf(options), [this] { return stopping(); }),
      cutter_(options.cut(), file_.reader().metadata()),
      resources_(context.resources),
      pixels_(pixels),
      changedOnly_(options.changedOnly),
      salvage_(options.salvage),
      firstVideo_(file_.reader().video()),
      firstCodec_(file_.reader().codec()) {
  const bool hasOrigin = setOrigin(cutter_, file_);
  if (!cutter_.lacksSpan() || (!cutter_.needsSpan() && !cutter_.keepsPackets())) return;
  cutter_.setSpan(hasOrigin ? std::optional(findSpan({path, toleranceOf(options)}, options.selection)) : std::nullopt);
}

std::optional<double> RdvInput::expectedFrames() const {
  const std::optional<FileSummary>& survey = file_.survey();
  return survey ? cutter_.selection().estimate(survey->index.frames, survey->index.duration()) : std::nullopt;
}

void RdvInput::read(Consumer& consumer) {
  try {
    BatchLimits limits{kBatchEntries, kCpuBatchBytes};
    if (pixels_ != Pixels::kUnread) {
      prepareDecoder(firstCodec_, firstVideo_.format);
      limits = {std::max(kBatchEntries, decoder_.coder->batchFrames()),
                decoder_.device ? kGpuBatchBytes : kCpuBatchBytes};
    }
    Queue<PacketBatch> queue(kQueuedBatches * limits.bytes, kQueuedBatches);
    std::future<void> reading = std::async(std::launch::async, [&] {
      const QueueCloser closer(queue);
      readPackets(file_, cutter_, limits, [&](PacketBatch& batch) { return queue.push(batch, batch.bytes); });
    });
    const QueueCloser closer(queue);
    try {
      for (PacketBatch batch; queue.pop(batch);) decode(batch, consumer);
    } catch (...) {
      abandon();
      throw;
    }
    reading.get();
    reportLosses();
  } catch (Error& error) {
    error.inFile(file_.name());
    throw;
  }
}

void RdvInput::prepareDecoder(CodecId codec, const PictureFormat& format) {
  if (decoder_.coder && codec == decoderCodec_ && format == decoderFormat_) return;
  decoder_.coder.reset();  // so that two never hold memory at once
  const Delivery delivery = pixels_ == Pixels::kDelivered ? Delivery::kHost : Delivery::kNowhere;
  decoder_ = placeDecoder(findCodec(codec), resources_.device,
                          {format, delivery, resources_.maxMemory, resources_.scalar}, expectedFrames());
  decoderCodec_ = codec;
  decoderFormat_ = format;
}

void RdvInput::decode(const PacketBatch& batch, Consumer& consumer) {
  if (pixels_ == Pixels::kUnread || !batch.video) {
    for (const PacketBatch::Entry& entry : batch.entries) give(entry, {}, consumer);
    return;
  }
  prepareDecoder(batch.codec, batch.video->format);
  for (size_t next = 0; next < batch.entries.size();) {
    next = needsKey_ ? skipToKey(batch, next, consumer) : decodeFrom(batch, next, consumer);
  }
}

size_t RdvInput::decodeFrom(const PacketBatch& batch, size_t first, Consumer& consumer) {
  const std::vector<PacketBatch::Entry>& entries = batch.entries;
  size_t next = first;
  const auto giveTracks = [&] {
    while (next < entries.size() && entries[next].track) give(entries[next++], {}, consumer);
  };
  giveTracks();
  bool consuming = false;
  try {
    decoder_.coder->decode(batch.packets(first), [&](size_t, const PictureView& picture) {
      consuming = true;
      give(entries[next++], picture, consumer);
      giveTracks();
      consuming = false;
    });
  } catch (Error& error) {
    if (consuming || next == entries.size()) throw;
    const int64_t number = entries[next].frame.number;
    if (!salvage_ || !isBadData(error)) throw error.atFrame(number);
    losses_.push_back({.cause = error.cause(), .firstFrame = number, .frames = 1});
    needsKey_ = true;
    ++next;
  }
  return next;
}

size_t RdvInput::skipToKey(const PacketBatch& batch, size_t first, Consumer& consumer) {
  for (size_t next = first; next < batch.entries.size(); ++next) {
    const PacketBatch::Entry& entry = batch.entries[next];
    if (entry.track) {
      consumer.take(*entry.track);
    } else if (entry.frame.kind == FrameKind::kKey) {
      needsKey_ = false;
      return next;
    } else {
      losses_.back().frames = entry.frame.number + 1 - losses_.back().firstFrame;
    }
  }
  return batch.entries.size();
}

void RdvInput::give(const PacketBatch::Entry& entry, const PictureView& picture, Consumer& consumer) {
  if (entry.track) {
    consumer.take(*entry.track);
    return;
  }
  unchanged_ = unchanged_ && entry.frame.kind == FrameKind::kRepeat;
  if (!entry.wanted) return;
  if (changedOnly_ && given_.video == entry.frame.video && given_.digest == entry.frame.digest) return;
  given_ = entry.frame;
  given_.picture = picture;
  given_.repeat = std::exchange(unchanged_, true);
  consumer.take(given_);
}

void RdvInput::reportLosses() {
  const std::optional<FileSummary>& survey = file_.survey();
  if (!salvage_) {
    if (survey && survey->damage && !cutter_.selection().whole()) {
      warnings_.push_back("outside the part that was read: " + survey->damage->cause());
    }
    return;
  }
  const std::vector<Loss>& unread = file_.reader().losses();
  losses_.insert(losses_.end(), unread.begin(), unread.end());
  reportSalvage(losses_, warnings_);
}

std::vector<std::string> RdvInput::takeWarnings() {
  for (std::string& line : cutter_.takeWarnings()) warnings_.push_back(std::move(line));
  return std::exchange(warnings_, {});
}

Origin RdvInput::storedOrigin() const {
  Origin origin = file_.reader().origin();
  if (const std::optional<FileSummary>& survey = file_.survey()) {
    origin.damaged = survey->index.origin.damaged;
    origin.leftOut = survey->index.origin.leftOut;
  }
  return origin;
}

bool RdvInput::leavesOutAudio() const { return hasAudio(file_.reader().metadata()) && !hasAudio(metadata()); }

void RdvInput::describeIn(Report& report) {
  report.codec = codecName(firstCodec_);
  if (decoder_.coder) report.device = deviceName(decoder_.device);
  if (!report.format) report.format = firstVideo_.format;
  const std::optional<FileSummary>& survey = file_.survey();
  report.bytes = survey ? survey->bytes : file_.reader().position();
  report.expectedFrames = expectedFrames();
  report.whole = cutter_.selection().whole() && !changedOnly_;
  report.warn(takeWarnings());
}

}  // namespace rdv
