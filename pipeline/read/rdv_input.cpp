#include "pipeline/read/rdv_input.h"

#include <algorithm>
#include <utility>

#include "core/error_handling.h"
#include "gpu/codecs.h"
#include "pipeline/edit/picture_editor.h"
#include "pipeline/parallel/parallel_decoder.h"
#include "pipeline/read/losses.h"
#include "pipeline/read/packet_reader.h"
#include "platform/threads/worker_thread.h"

namespace rdv {
namespace {

constexpr size_t kBatchEntries = 256;
constexpr size_t kCpuBatchBytes = size_t{2} << 20;
constexpr size_t kGpuBatchBytes = size_t{32} << 20;
constexpr size_t kQueuedBatches = 2;

Tolerance toleranceFor(const InputOptions& options) {
  return options.salvage ? Tolerance::kSalvage : Tolerance::kStrict;
}

Metadata metadataOf(const RdvFile& file, const InputOptions& options) {
  Metadata metadata = file.reader().metadata();
  const FileSummary* summary = file.summary();
  if (!options.marksAsChapters || summary == nullptr) return metadata;
  // The chapter of a mark that is cut would otherwise reach into what is kept, and show its text.
  const Selection& selection = options.selection;
  const Gaps gaps(selection.gaps);
  std::vector<Mark> marks = summary->index.marks;
  std::erase_if(marks, [&](const Mark& mark) {
    const Nanoseconds time = mark.pts - summary->index.start() + kTypedTimeSlack;
    return gaps.find(time) != nullptr || (selection.erases && time < selection.from);
  });
  addMarkChapters(marks, summary->index.end(), metadata.chapters);
  return metadata;
}

// Gives the cutter the first frame's timestamp from the index. Returns false if only reading can tell it.
bool setOrigin(Cutter& cutter, const RdvFile& file) {
  const FileSummary* summary = file.summary();
  if (!summary || summary->index.keys.empty()) return false;
  const KeyPoint& first = summary->index.keys.front();
  cutter.setOrigin(first.pts, summary->index.spans[first.span].video);
  return true;
}

// Finds the times of a range of frame numbers in a pass of its own, without decoding.
TimeSpan findSpan(const RdvFile& file, const Selection& selection) {
  Cutter cutter({selection, TrackFilter::none()}, file.reader().metadata());
  setOrigin(cutter, file);
  ignoringBadData([&] {
    readPackets(file, cutter, {kBatchEntries, kCpuBatchBytes}, [](PacketBatch& /*batch*/) { return true; });
  });
  return cutter.span();
}

// Refuses a GPU for a codec that lacks one before any work is done, as far as the file tells that in advance.
void requireCodecsRunOn(DeviceRequest device, const RdvFile& file, const Selection& selection) {
  inFile(file.name(), [&] {
    requireCodecRunsOn(device, file.reader().codec());
    if (file.summary() == nullptr || !selection.whole()) return;
    for (const FormatSpan& span : file.summary()->index.spans) requireCodecRunsOn(device, span.codec);
  });
}

// Leaves out each frame that has the same pixels as the last one that it passed on.
class ChangedFramesOnly final : public Consumer {
 public:
  explicit ChangedFramesOnly(Consumer& next) : next_(next) {}

  void take(const Frame& frame) override {
    if (frame.video == video_ && (frame.repeat || (frame.digest == digest_ && frame.masks == masks_))) return;
    video_ = frame.video;
    digest_ = frame.digest;
    masks_ = frame.masks;
    next_.take(frame);
  }
  void take(const TrackPacket& packet) override { next_.take(packet); }

 private:
  Consumer& next_;
  std::shared_ptr<const VideoDescription> video_;
  uint64_t digest_ = 0;
  std::shared_ptr<const std::vector<Region>> masks_;
};

}  // namespace

RdvInput::RdvInput(const std::string& path, const InputOptions& options, PixelMode pixels, const Context& context)
    : Input(path, context.interruption),
      file_(
          path, toleranceFor(options), [this] { return stopping(); }, options.prefix),
      cutter_(options.cut(), metadataOf(file_, options)),
      chooser_(context.runtimeOptions, RdvInput::expectedContent()),
      changedOnly_(options.changedOnly),
      salvage_(options.salvage),
      runtimeOptions_(context.runtimeOptions),
      firstVideo_(file_.reader().video()),
      deliveredVideo_(options.picture.applyTo(firstVideo_)),
      firstCodec_(file_.reader().codec()) {
  if (summary() == nullptr) options.picture.check({&firstVideo_.format, 1});  // planEdit knows all formats of a file.
  if (pixels != PixelMode::kListed) requireCodecsRunOn(runtimeOptions_.device, file_, options.selection);
  file_.decoder().setOptions({.delivery = pixels == PixelMode::kDelivered ? Delivery::kHost : Delivery::kNowhere,
                              .maxMemory = context.runtimeOptions.maxMemory,
                              .makeDecoder = pixels == PixelMode::kListed ? nullptr : chooser_.decoders(),
                              .skipsDamage = salvage_});
  const bool hasOrigin = setOrigin(cutter_, file_);
  if (!cutter_.lacksSpan() || (!cutter_.needsSpan() && !cutter_.keepsPackets())) return;
  cutter_.setSpan(hasOrigin ? std::optional(findSpan({path, toleranceFor(options)}, options.selection)) : std::nullopt);
}

std::optional<double> RdvInput::expectedFrames() const {
  const FileSummary* summary = file_.summary();
  return summary ? cutter_.selection().estimate(summary->index.frames, summary->index.duration()) : std::nullopt;
}

std::optional<double> RdvInput::expectedSeconds() const {
  const std::optional<double> frames = expectedFrames();
  if (!frames || summary()->index.frames == 0) return std::nullopt;
  return summary()->index.duration() * *frames / static_cast<double>(summary()->index.frames);
}

std::optional<Content> RdvInput::expectedContent() const {
  const FileSummary* summary = file_.summary();
  return summary ? Content::ofFile(RdvInput::expectedFrames(), *summary) : std::nullopt;
}

// With a second format, a later decoder might not fit on the device, and there would be no way back.
bool RdvInput::deliverOnGpu(int device) {
  if (summary() == nullptr || summary()->index.spans.size() != 1 || runsOnlyOnCpu(firstCodec_)) return false;
  if (!cutter_.pictureEdit().empty()) return false;
  const DecoderOptions toHost = file_.decoder().batchDecoder().options();
  DecoderOptions onDevice = toHost;
  onDevice.delivery = Delivery::kDevice;
  onDevice.makeDecoder = [device](CodecId codec, const DecoderSettings& settings) {
    return makeDecoder(codec, device, settings);
  };
  file_.decoder().setOptions(onDevice);
  deliversOnGpu_ = inFile(file_.name(), [&] {
    return tryOnGpu(runtimeOptions_.requiresGpu(), runtimeOptions_.onGpuFallback,
                    [&] { file_.decoder().batchDecoder().decoderFor(firstCodec_, firstVideo_.format); });
  });
  if (!deliversOnGpu_) file_.decoder().setOptions(toHost);
  return deliversOnGpu_;
}

void RdvInput::read(Consumer& consumer) {
  inFile(file_.name(), [&] {
    ChangedFramesOnly changedFrames(consumer);
    PictureEditor editor(cutter_.pictureEdit(), changedOnly_ ? changedFrames : consumer);
    decodeAll(editor);
    reportLosses();
  });
}

void RdvInput::decodeAll(Consumer& consumer) {
  BatchDecoder& decoder = file_.decoder().batchDecoder();
  BatchLimits limits{kBatchEntries, kCpuBatchBytes};
  if (decoder.options().makeDecoder) {
    limits.entries = std::max(limits.entries, decoder.decoderFor(firstCodec_, firstVideo_.format).batchFrames());
    if (chooser_.device() || deliversOnGpu_) limits.bytes = kGpuBatchBytes;
  }
  Queue<PacketBatch> queue(kQueuedBatches * limits.bytes, kQueuedBatches);
  WorkerThread reading;
  reading.start(
      [&](const std::stop_token& /*stop*/) {
        readPackets(file_, cutter_, limits, [&](PacketBatch& batch) { return queue.push(batch, batch.bytes); });
      },
      [&] { queue.close(); });
  try {
    if (const size_t workers = parallelWorkers(); workers > 1) {
      decodeInParallel(workers, queue, consumer);
    } else {
      for (PacketBatch batch; queue.pop(batch);) decoder.decode(batch, consumer);
      skipped_ = decoder.losses();
    }
  } catch (...) {
    abandon();
    queue.close();
    throw;
  }
  reading.wait();
}

// A pipe is decoded frame by frame, so that the frames and the damage of a live stream show when they come.
size_t RdvInput::parallelWorkers() const {
  const DecoderOptions& options = file_.decoder().batchDecoder().options();
  if (!options.makeDecoder || chooser_.device() || deliversOnGpu_ || summary() == nullptr) return 1;
  return ParallelDecoder::workersFor(*summary(), options);
}

void RdvInput::decodeInParallel(size_t workers, Queue<PacketBatch>& batches, Consumer& consumer) {
  const DecoderOptions options = file_.decoder().batchDecoder().options();
  file_.decoder().setOptions(options);  // This frees the decoder with which the device was chosen.
  ParallelDecoder decoder(options, cpuDecoders(runtimeOptions_.scalar), workers, runtimeOptions_.scalar, consumer);
  for (PacketBatch batch; batches.pop(batch);) decoder.add(std::exchange(batch, {}));
  decoder.finish();
  skipped_ = decoder.losses();
}

void RdvInput::readCoded(const std::function<bool(PacketBatch&)>& deliver) {
  inFile(file_.name(), [&] {
    readPackets(file_, cutter_, {kBatchEntries, kCpuBatchBytes}, deliver);
    reportLosses();
  });
}

void RdvInput::reportLosses() {
  const FileSummary* summary = file_.summary();
  if (!salvage_) {
    if (summary && summary->damage && !cutter_.selection().whole()) {
      warnings_.push_back("outside the part that was read: " + summary->damage->cause());
    }
    return;
  }
  std::vector<Loss> losses = skipped_;
  const std::vector<Loss>& unread = file_.reader().losses();
  losses.insert(losses.end(), unread.begin(), unread.end());
  reportSalvage(std::move(losses), warnings_);
}

std::vector<std::string> RdvInput::takeWarnings() {
  for (std::string& line : cutter_.takeWarnings()) warnings_.push_back(std::move(line));
  return std::exchange(warnings_, {});
}

Origin RdvInput::storedOrigin() const {
  Origin origin = file_.reader().origin();
  if (const FileSummary* summary = file_.summary()) {
    origin.damaged = summary->index.origin.damaged;
    origin.leftOut = summary->index.origin.leftOut;
  }
  return origin;
}

bool RdvInput::leavesOutAudio() const { return hasAudio(file_.reader().metadata()) && !hasAudio(metadata()); }

void RdvInput::fillReport(Report& report) {
  report.codec = codecName(firstCodec_);
  if (chooser_.hasChosen()) report.device = deviceName(chooser_.device());
  if (!report.format) report.format = deliveredVideo_.format;
  const FileSummary* summary = file_.summary();
  report.bytes = summary ? summary->bytes : file_.reader().position();
  report.expectedFrames = expectedFrames();
  report.whole = cutter_.selection().whole() && !changedOnly_ && cutter_.pictureEdit().empty();
  report.warn(takeWarnings());
  for (const std::string& note : takeNotes()) addOnce(report.notes, note);
}

}  // namespace rdv
