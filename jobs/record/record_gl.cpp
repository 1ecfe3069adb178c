#include "jobs/record/record_gl.h"

#include <fmt/format.h>

#include "capture/gl/channel.h"
#include "capture/gl/protocol.h"
#include "container/reader.h"
#include "core/advice.h"
#include "jobs/record/recording_session.h"

namespace rdv {
namespace {

constexpr Rational kTick{1, capture::gl::kTicksPerSecond};

// Returns the options with which the hook opens its librdv writer.
std::string writerOptions(const EncoderOptions& encoder, const RuntimeOptions& runtimeOptions) {
  const DeviceRequest::Kind kind = runtimeOptions.device.kind;
  const std::string device =
      kind == DeviceRequest::Kind::kAuto
          ? "auto"
          : deviceName(kind == DeviceRequest::Kind::kCpu ? CudaIndex() : runtimeOptions.device.index);
  std::string text = fmt::format("codec={} effort={} device={} threads={} rate={}", encoder.codec->name,
                                 effortName(encoder.effort), device, runtimeOptions.threads, kTick.den);
  for (const auto& [name, time] : {std::pair("keyint", encoder.keyInterval), {"seek-time", encoder.seekTime}}) {
    if (time) text += fmt::format(" {}={:.9f}", name, toSeconds(*time, kNanosecondTimeBase));
  }
  return text;
}

// Copies the programs' streams into the recording. It is itself the source that their Reader reads from, so that it can
// go on writing sound while it waits for a frame.
class GlRecording final : private ByteSource {
 public:
  GlRecording(const RecordOptions& options, capture::Command& command, const Context& context, Report& report)
      : options_(options),
        command_(command),
        report_(report),
        session_(options, command, context, report, [this] { channel_.askForKey(); }) {
    const Nanoseconds period = options.rate ? toNanoseconds(1, reciprocal(*options.rate)) : 0;
    command.start(
        channel_.variables(writerOptions(options.encoder, context.runtimeOptions), std::chrono::nanoseconds(period)));
  }

  void run() {
    for (bool going = true; going && failure_.empty();) {
      const bool over = session_.shouldEnd();
      const bool accepted = channel_.accept(over ? std::chrono::milliseconds(0) : RecordingSession::kPollPeriod);
      if (accepted) copyStream();
      forwardSound(false);
      failure_ = channel_.failure();
      // A command that has ended may have left more streams waiting.
      going = !over || (accepted && command_.ended());
    }
    report_.device = channel_.device();
    if (last_.video) finish();
    if (!failure_.empty()) throw Error(ErrorKind::kFailed, failure_);
    if (command_.failure() || last_.video) return;
    throw Error(ErrorKind::kFailed, "has shown no frame through GLX or EGL" + advise(Advice::kRecordScreenInstead));
  }

 private:
  size_t read(uint64_t /*offset*/, std::span<uint8_t> into) override {
    for (;;) {
      if (session_.shouldEnd()) channel_.hangUp();
      if (const std::optional<size_t> count = channel_.read(into, RecordingSession::kPollPeriod)) return *count;
      try {
        forwardSound(false);
      } catch (const Error&) {
        // If this were thrown through the reader, it would be taken for an error in the program's stream.
        writeFailure_ = std::current_exception();
        return 0;
      }
    }
  }

  [[nodiscard]] std::optional<uint64_t> size() const override { return std::nullopt; }

  void copyStream() {
    bool reading = true;
    try {
      Reader reader(*this);
      while (const std::optional<Record> record = reader.next()) {
        reading = false;
        copy(std::get<StoredFrame>(*record), reader);
        reading = true;
      }
    } catch (const Error& error) {
      // A program that is killed leaves its stream unfinished, or empty.
      if (!reading || error.kind() == ErrorKind::kDamaged) throw;
    }
    if (writeFailure_) std::rethrow_exception(writeFailure_);
  }

  void copy(const StoredFrame& stored, const Reader& reader) {
    if (!origin_) {
      origin_ = stored.time.pts;
      session_.begin(RecordingSession::Clock::time_point(std::chrono::nanoseconds(toNanoseconds(*origin_, kTick))));
    }
    const FrameTime time{stored.time.pts - *origin_, stored.time.duration};
    if (options_.duration && toNanoseconds(time.pts, kTick) >= *options_.duration) return;
    if (stored.newDescription) last_.video = std::make_shared<VideoDescription>(reader.video());
    batch_.codec = reader.codec();
    add(time, stored.packet);
    forwardSound(false);
  }

  void add(FrameTime time, const Packet& packet) {
    last_.time = time;
    last_.digest = packet.digest;
    session_.count(last_);
    batch_.add(last_, packet);
    session_.write(batch_);
  }

  void forwardSound(bool last) {
    for (TrackPacket& packet : session_.takeSound(last)) batch_.add(std::move(packet));
    if (!batch_.entries.empty()) session_.write(batch_);
  }

  // A program that has drawn nothing for over half a second was still showing its last frame, so a repeat of that frame
  // extends the recording to its end.
  void finish() {
    const int64_t end =
        rescaleDown(std::min(session_.elapsed(), options_.duration.value_or(INT64_MAX)), kNanosecondTimeBase, kTick);
    const int64_t shown = last_.time.pts + last_.time.duration;
    if (end - shown > kTick.den / 2) add({shown, end - shown}, {FrameKind::kRepeat, last_.digest, {}});
    forwardSound(true);
    session_.finish();
  }

  const RecordOptions& options_;
  capture::Command& command_;
  Report& report_;
  capture::GlChannel channel_;
  RecordingSession session_;
  std::optional<int64_t> origin_;  // the first frame's time on the monotonic clock, in ticks
  Frame last_;
  PacketBatch batch_;
  std::string failure_;  // the error that the hook has reported, if any
  std::exception_ptr writeFailure_;
};

}  // namespace

void recordGl(const RecordOptions& options, capture::Command& command, const Context& context, Report& report) {
  // The file is made only with the first frame, and the command should not run in vain.
  OutputFile::probe(report.output, context.guard, context.interruption);
  GlRecording(options, command, context, report).run();
}

}  // namespace rdv
