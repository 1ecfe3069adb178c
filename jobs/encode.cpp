#include "jobs/encode.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "core/advice.h"
#include "core/error_handling.h"
#include "gpu/runtime/device.h"
#include "jobs/inspect.h"
#include "jobs/recheck_output.h"
#include "jobs/verify/compare.h"
#include "jobs/verify/verify.h"
#include "media/input/demux/file_content.h"
#include "pipeline/device_chooser.h"
#include "pipeline/edit/group_copier.h"
#include "pipeline/edit/plan_edit.h"
#include "pipeline/parallel/parallel_encoder.h"
#include "pipeline/read/rdv_input.h"
#include "pipeline/write/packet_writer.h"
#include "platform/text.h"
#include "platform/threads/worker_thread.h"
#include "stream/observer.h"

namespace rdv {
namespace {

constexpr size_t kMaxBatchBytes = size_t{128} << 20;  // of pictures in host memory
constexpr size_t kMaxBatchItems = 1024;

// Returns the size and modification time of a regular file, by which a later run recognises the same source.
std::optional<SourceStamp> readStamp(const std::string& path) {
  struct stat status {};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const Nanoseconds modified = toNanoseconds(status.st_mtim.tv_sec, {1, 1}) + status.st_mtim.tv_nsec;
  return SourceStamp{static_cast<uint64_t>(status.st_size), modified};
}

bool isRegularFile(const std::string& path) { return readStamp(path).has_value(); }

// Returns the summary of the output if that is finished and was made from the undamaged source with this stamp.
std::optional<FileSummary> summaryIfUpToDate(const std::string& output, const std::optional<SourceStamp>& stamp,
                                             bool checkChunks) {
  if (!stamp || !isRegularFile(output) || isStandardOutput(output)) return std::nullopt;
  try {
    const RdvFile file(output, Tolerance::kStrict);
    const FileSummary* summary = file.summary();
    if (!summary || summary->damage || summary->index.origin.stamp != stamp || summary->index.origin.damaged)
      return std::nullopt;
    // Reading checks the checksum of every chunk, which finds a hole that a power cut or a bad copy has left.
    while (checkChunks && file.reader().next()) continue;
    return *summary;
  } catch (const Error&) {
    return std::nullopt;
  }
}

class EncodeJob {
 public:
  EncodeJob(const EncodeOptions& options, const Context& context, Report& report)
      : options_(options),
        context_(context),
        report_(report),
        live_(isStream(report.input)),
        edited_(!options.input.keepsAllFrames() || !options.input.tracks.keys) {
    report.live = live_;
    if (!edited_) stamp_ = readStamp(report.input);
    if (isRegularFile(report.input) && !options.input.raw && !isRdvFile(report.input) && isPlaylistFile(report.input)) {
      // The stamp and the mode of a playlist say nothing about the files that it names.
      stamp_.reset();
      context.guard.restrictToOwner();
    }
  }

  void run() {
    report_.skipped = options_.skipExisting && canKeepOutput();
    if (report_.skipped) return;
    if (options_.skipExisting && !context_.guard.force() && !isStandardOutput(report_.output) &&
        isRegularFile(report_.output)) {
      throw Error(ErrorKind::kFailed,
                  "is not skipped, since it is unfinished or damaged, or was made from another, a changed or a damaged "
                  "source" +
                      advise(Advice::kMakeAgainIfWhole))
          .inFile(report_.output);
    }
    context_.guard.check(report_.output);
    if (options_.verify && (isStandardOutput(report_.output) || isStream(report_.output))) {
      throw Error(ErrorKind::kUsage, nameOf(Setting::kVerification) + " needs an output that can be read back")
          .inFile(report_.output);
    }
    encode();
    OutputFile& output = *output_;
    if (!inputError_) inputError_ = lossError_;
    if (inputError_ && output.replacesData()) {
      // The old file may be the only whole copy that is left.
      throw withRemark(*inputError_, output.name() + " is left as it was");
    }
    if (options_.verify) {
      output.sync();
      // A damaged or growing source may decode differently the second time, so it is not compared.
      verify(output.readablePath(), !live_ && report_.input != "-" && !inputError_);
    }
    output.commit();
    if (inputError_) throw withRemark(*inputError_, describeKeptFrames(report_.frames, report_.output));
  }

  std::optional<Error> runInto(int descriptor) {
    descriptor_ = descriptor;
    encode();
    return inputError_;
  }

 private:
  bool canKeepOutput() {
    const std::optional<FileSummary> summary = summaryIfUpToDate(report_.output, stamp_, !options_.verify);
    if (!summary || (options_.verify && !recheckOutput(context_, report_, [&] { verifyEarlierOutput(); })))
      return false;
    reportTotals(*summary, report_);
    return true;
  }

  // The earlier run may have had other options, so this compares by content and not field by field.
  void verifyEarlierOutput() {
    Report check{.input = report_.output};
    inFile(report_.output, [&] { verifyAgainst(report_.input, options_.input, context_, check); });
    report_.notes = check.notes;
    report_.verifiedParts = check.verifiedParts;
    report_.unverifiedParts = check.unverifiedParts;
  }

  // Returns the error for the parts of the input that cannot be stored, unless the user has agreed to lose them.
  [[nodiscard]] std::optional<Error> findLossError(const Input& input) const {
    if (options_.allowLoss || input.losses().empty()) return std::nullopt;
    return Error(ErrorKind::kFailed, fmt::format("cannot store its {}{}", fmt::join(input.losses(), " and its "),
                                                 advise(Advice::kAllowLoss)))
        .inFile(inputName(report_.input));
  }

  Origin buildOrigin(const Input& input) {
    Origin origin = input.storedOrigin();
    origin.stamp = stamp_;
    origin.damaged = origin.damaged || inputError_;
    if (input.leavesOutAudio() && !lossError_) addOnce(origin.leftOut, kAudioLeftOut);
    for (const std::string& loss : options_.allowLoss ? input.losses() : std::vector<std::string>()) {
      addOnce(origin.leftOut, loss);
      report_.notes.push_back("its " + loss + " is left out");
    }
    return origin;
  }

  // Returns null unless the job edits an .rdv file, and may copy its groups.
  [[nodiscard]] std::unique_ptr<GroupCopier> openCopier() const {
    const InputOptions& input = options_.input;
    if (options_.copying == GroupCopying::kNever || !edited_ || !input.selection.contiguous() || input.raw ||
        !isRegularFile(report_.input) || !isRdvFile(report_.input)) {
      return nullptr;
    }
    auto copier = std::make_unique<GroupCopier>(report_.input, input, context_);
    if (options_.copying == GroupCopying::kIfSameCodec && !copier->hasOnly(options_.encoder.codec->id)) return nullptr;
    return copier;
  }

  void encode() {
    std::optional<Interruption::Recording> recording;
    if (live_) recording.emplace(context_.interruption);
    // CUDA starts while the input is opened. If it fails to, making the encoder says why.
    WorkerThread gpuStart;
    if (context_.runtimeOptions.requiresGpu())
      gpuStart.start([&](const std::stop_token& /*stop*/) { gpu::useDevice(context_.runtimeOptions.device.index); });
    options_.input = planEdit(report_.input, options_.input, context_, report_);
    std::unique_ptr<GroupCopier> cut = openCopier();
    GroupCopier* copier = cut.get();
    const std::unique_ptr<Input> input = cut ? std::move(cut) : openInput(report_.input, options_.input, context_);
    if (const std::optional<Error> error = findLossError(*input)) throw Error(*error);
    report_.warn(input->takeWarnings());
    report_.codec = options_.encoder.codec->name;
    report_.expectedFrames = input->expectedFrames();
    std::optional<PacketWriter> writer;
    if (copier != nullptr) {
      copyGroups(*copier, writer);
    } else {
      encodeFrames(*input, options_.encoder, writer);
    }
    if (!writer) throw inputError_ ? *inputError_ : emptySelectionError(report_.input, *input);
    if (inputError_ && (report_.frames == 0 || (!live_ && !isBadData(*inputError_)))) throw Error(*inputError_);
    // A pipe cannot be read again, so its recording is kept.
    lossError_ = findLossError(*input);
    if (lossError_ && !live_) throw Error(*lossError_);
    writer->finish(buildOrigin(*input));

    report_.bytes = writer->bytes();
    report_.warn(input->takeWarnings());
    for (std::string& note : input->takeNotes()) report_.notes.push_back(std::move(note));
    if (const auto codec = input->lossyCodec(); codec && stamp_ && report_.bytes > stamp_->bytes) {
      report_.notes.push_back(fmt::format(
          "larger than its source, because {} is lossy and an exact copy must also keep the noise that it added",
          *codec));
    }
  }

  // Creates the output, unless that has been done. `first` is its first frame, or null if a track's packet comes first.
  void openOutput(Input& input, const Frame* first, std::optional<PacketWriter>& writer) {
    if (writer) return;
    Metadata metadata = input.metadata();
    if (first != nullptr) metadata.wallClock = first->wallClock;
    if (descriptor_) {
      writer.emplace(*descriptor_, metadata);
      return;
    }
    output_.emplace(report_.output, live_ ? Placement::kAtOnce : Placement::kOnCommit, context_.guardFor(metadata),
                    context_.interruption);
    writer.emplace(*output_, metadata, live_, [&input] { input.abandon(); });
  }

  // Encodes and writes all that one reading of the input delivers.
  void encodeFrames(Input& input, const EncoderOptions& options, std::optional<PacketWriter>& writer) {
    if (!writer) report_.codec = options.codec->name;
    const bool choosesDevice = context_.runtimeOptions.device.kind == DeviceRequest::Kind::kAuto;
    DeviceChooser chooser(context_.runtimeOptions, choosesDevice ? input.sampleContent() : std::nullopt);
    const PictureFormat format = input.firstVideo().format;
    std::optional<StreamEncoder> encoder(std::in_place, options, format, chooser.encoders());
    report_.device = deviceName(chooser.device());
    const CudaIndex device = chooser.device();
    const bool onDevice = device && input.deliverOnGpu(*device);
    if (onDevice) chooser.requireGpu();
    const auto write = [&](PacketBatch& batch) {
      writeBatch(batch, *writer, live_ ? Step::kRecording : Step::kEncoding);
    };
    const double seconds = live_ ? 0 : input.expectedSeconds().value_or(0);
    std::optional<ParallelEncoder> parallel;
    if (const size_t workers = ParallelEncoder::workersFor(options, format, seconds, context_.runtimeOptions);
        workers > 1) {
      encoder.reset();  // It has served to choose the device, and to show that the format can be encoded.
      parallel.emplace(options, format, workers, context_.runtimeOptions, write);
    }
    ReadAhead readAhead(input, {.pinFor = device, .onDevice = onDevice});
    while (gather(readAhead, parallel ? parallel->batchFrames() : encoder->batchFrames())) {
      openOutput(input, batch_.front().track ? nullptr : &batch_.front().frame, writer);
      parallel ? parallel->encode(batch_) : encoder->encode(batch_, write);
    }
    if (parallel) parallel->finish();
  }

  void writeBatch(PacketBatch& batch, PacketWriter& writer, Step step) {
    for (const PacketBatch::Entry& entry : batch.entries) {
      if (!entry.track) counter_.add(entry.frame);
    }
    writer.write(batch);
    report_.bytes = writer.bytes();
    context_.progress(report_, step, report_.frames);
  }

  // Copies what can be copied, and encodes the other frames with the codec that they had.
  void copyGroups(GroupCopier& copier, std::optional<PacketWriter>& writer) {
    while (!inputError_) {
      for (PacketBatch batch; readsMore([&] { return copier.nextCopied(batch); });) {
        if (!writer) report_.codec = codecName(batch.codec);
        openOutput(copier, batch.entries.front().track ? nullptr : &batch.entries.front().frame, writer);
        writeBatch(batch, *writer, Step::kCopying);
      }
      const std::optional<CodecId> codec = copier.codecToEncode();
      if (!codec) return;
      const auto entry = std::ranges::find(codecs(), *codec, &CodecEntry::id);
      if (entry == codecs().end()) throw unknownCodec(*codec).inFile(report_.input);
      encodeFrames(copier, {.codec = &*entry}, writer);
    }
  }

  // Returns the result of `read`, or false if it throws. The error then waits in `inputError_`.
  bool readsMore(const std::function<bool()>& read) {
    try {
      return read();
    } catch (const Error& error) {
      // A recording that is told to finish may stop in the middle of a frame, which is not damage.
      if (!isBadData(error) || !context_.interruption.finishRequested()) inputError_ = error;
      return false;
    }
  }

  // Fills `batch_`, and returns false at the end of the input. It waits for one item and adds those that are ready, so
  // batches grow exactly when the encoder is the slowest stage.
  bool gather(ReadAhead& readAhead, size_t batchFrames) {
    batch_.clear();
    StreamItem item;
    if (!readsMore([&] { return readAhead.next(item); })) return false;
    size_t frames = 0;
    size_t bytes = 0;
    do {
      if (item.needsCodec()) {
        ++frames;
        if (item.memory == Memory::kHost) bytes += item.frame.video->format.bytes();
      }
      batch_.push_back(std::exchange(item, {}));
    } while (frames < batchFrames && bytes < kMaxBatchBytes && batch_.size() < kMaxBatchItems &&
             readAhead.nextIfReady(item));
    return true;
  }

  // Decodes the written file, which checks its digests. With `againstSource` it also compares the file with a second
  // reading of the source.
  void verify(const std::string& written, bool againstSource) {
    int64_t frames = 0;
    const auto pass = [&](Input& input, Consumer* next) {
      Observer observer(next, [&](const Frame&) { context_.progress(report_, Step::kVerifying, ++frames); });
      input.read(observer);
    };
    try {
      // A lower memory limit is meant for untrusted files. Whatever rdv encodes can be decoded within the default.
      Context context = context_;
      context.runtimeOptions.maxMemory = std::max(context.runtimeOptions.maxMemory, kDefaultMaxMemory);
      RdvInput copy(written, {}, againstSource ? PixelMode::kDelivered : PixelMode::kChecked, context);
      if (againstSource) {
        const std::unique_ptr<Input> source = openInput(report_.input, options_.input, context_);
        Comparison comparison(*source, "its source", {CompareMode::kIdentical});
        comparison.read(copy, [&](Consumer& consumer) { pass(copy, &consumer); });
        comparison.finish(report_);
      } else {
        pass(copy, nullptr);
      }
    } catch (const Error& error) {
      throw withFinalName(error, written, report_.output);
    }
    report_.verified = true;
  }

  EncodeOptions options_;
  const Context& context_;
  Report& report_;
  bool live_;
  bool edited_;
  std::optional<SourceStamp> stamp_;  // empty unless the output holds all of one regular file
  ReportCounter counter_{report_};
  std::vector<StreamItem> batch_;
  std::optional<int> descriptor_;  // It takes the place of the report's output.
  std::optional<OutputFile> output_;
  std::optional<Error> inputError_;  // what ended the input early; it is thrown once the output is finished
  std::optional<Error> lossError_;   // likewise, for a stream in a pipe that could not be stored
};

}  // namespace

void encodeFile(const EncodeOptions& options, const Context& context, Report& report) {
  EncodeJob(options, context, report).run();
}

std::optional<Error> encodeToDescriptor(const EncodeOptions& options, int descriptor, const Context& context,
                                        Report& report) {
  return EncodeJob(options, context, report).runInto(descriptor);
}

}  // namespace rdv
