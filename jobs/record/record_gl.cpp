#include "jobs/record/record_gl.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>

#include "capture/gl/channel.h"
#include "capture/gl/protocol.h"
#include "container/reader.h"
#include "core/advice.h"
#include "core/marks.h"
#include "core/time_base.h"
#include "jobs/record/recording_session.h"

namespace rdv {
namespace {

constexpr Rational kTick{1, capture::gl::kTicksPerSecond};
// A mark goes to the next frame if that comes this soon after it. Otherwise it gets a repeat of the frame before.
constexpr Nanoseconds kMaxMarkDelay = 50 * kOneMillisecond;
// The hook hands a frame over within this time, unless its encoder is behind.
constexpr Nanoseconds kMaxFrameDelay = 300 * kOneMillisecond;

int64_t toTicks(Nanoseconds time) { return rescaleDown(time, kNanosecondTimeBase, kTick); }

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
    session_.startCommand(
        channel_.variables(writerOptions(options.encoder, context.runtimeOptions), std::chrono::nanoseconds(period)));
  }

  void run() {
    for (bool going = true; going && failure_.empty();) {
      const bool over = session_.shouldEnd();
      const bool accepted = channel_.accept(over ? std::chrono::milliseconds(0) : RecordingSession::kPollPeriod);
      if (accepted) copyStream();
      attend(false);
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
        attend(false);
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

  // The frames of a pause are dropped, and so are those that depend on them.
  void copy(const StoredFrame& stored, const Reader& reader) {
    if (stored.newDescription) video_ = std::make_shared<VideoDescription>(reader.video());
    const capture::Moment swap(std::chrono::nanoseconds(toNanoseconds(stored.time.pts, kTick)));
    if (stored.packet.kind == FrameKind::kKey) needsKey_ = askedForKey_ = false;
    needsKey_ = needsKey_ || !session_.clock().runsThrough({swap, swap + std::chrono::milliseconds(1)});
    if (!needsKey_) {
      if (!last_.video) session_.begin(swap);
      const Nanoseconds time = session_.clock().timeAt(swap);
      if (options_.duration && time >= *options_.duration) return;
      addMarkedRepeats(time - kMaxMarkDelay);
      last_.video = video_;
      lastSwap_ = swap;
      batch_.codec = reader.codec();
      add({toTicks(time), stored.time.duration}, stored.packet, time);
    }
    attend(false);
  }

  // Adds a frame, with the marks up to a time. It starts no earlier than the frame before, which may be a marked
  // repeat.
  void add(FrameTime time, const Packet& packet, Nanoseconds marksUntil) {
    std::vector<std::string> texts;
    for (; !marks_.empty() && marks_.front().time <= marksUntil; marks_.pop_front())
      texts.push_back(marks_.front().text);
    last_.extras = extrasWithMarks(texts);
    last_.time = {std::max(time.pts, last_.time.pts), time.duration};
    last_.digest = packet.digest;
    session_.count(last_, lastSwap_);
    batch_.add(last_, packet);
    session_.write(batch_);
  }

  void addRepeat(FrameTime time, Nanoseconds marksUntil) {
    add(time, {FrameKind::kRepeat, last_.digest, {}}, marksUntil);
  }

  [[nodiscard]] int64_t lastFrameEnd() const { return last_.time.pts + last_.time.duration; }

  void addMarkedRepeats(Nanoseconds before) {
    std::ranges::move(session_.takeMarks(before == TimeSpan::kLatest), std::back_inserter(marks_));
    while (last_.video && !marks_.empty() && marks_.front().time < before) {
      addRepeat({std::max(toTicks(marks_.front().time), lastFrameEnd()), 1}, marks_.front().time);
    }
  }

  // Does all that must not wait for the program's next frame.
  void attend(bool last) {
    if (needsKey_ && !session_.clock().isPaused() && !std::exchange(askedForKey_, true)) channel_.askForKey();
    addMarkedRepeats(session_.elapsed() - kMaxFrameDelay);
    for (TrackPacket& packet : session_.takePackets(last)) batch_.add(std::move(packet));
    if (!batch_.entries.empty()) session_.write(batch_);
  }

  // A program that has drawn nothing for over half a second was still showing its last frame, so a repeat of that frame
  // extends the recording to its end.
  void finish() {
    addMarkedRepeats(TimeSpan::kLatest);
    const int64_t end = toTicks(std::min(session_.elapsed(), options_.duration.value_or(INT64_MAX)));
    if (const int64_t shown = lastFrameEnd(); end - shown > kTick.den / 2) addRepeat({shown, end - shown}, 0);
    attend(true);
    session_.finish();
  }

  const RecordOptions& options_;
  capture::Command& command_;
  Report& report_;
  capture::GlChannel channel_;
  RecordingSession session_;
  std::shared_ptr<const VideoDescription> video_;  // of the program's latest frame, which may have been dropped
  Frame last_;
  capture::Moment lastSwap_;
  bool needsKey_ = false;
  bool askedForKey_ = false;
  std::deque<PendingMark> marks_;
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
