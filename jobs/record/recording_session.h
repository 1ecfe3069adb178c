#pragma once

#include <atomic>
#include <chrono>

#include "capture/audio/microphones.h"
#include "capture/command.h"
#include "jobs/record/record_options.h"
#include "jobs/record/viewer_feed.h"
#include "pipeline/context.h"
#include "pipeline/write/packet_writer.h"

// Holds what recordScreen and recordGl have in common.
namespace rdv {

// Manages everything in a recording but its pictures: the sound, the file, the viewers, the report and when to end.
class RecordingSession {
 public:
  using Clock = std::chrono::steady_clock;
  // A job should call `shouldEnd` this often.
  static constexpr std::chrono::milliseconds kPollPeriod{40};

  // Borrows all arguments. `askForKey` asks the encoder for a key frame, and may be called on any thread.
  RecordingSession(const RecordOptions& options, capture::Command& command, const Context& context, Report& report,
                   std::function<void()> askForKey);

  // Sets the moment of the first frame, which becomes time 0.
  void begin(Clock::time_point origin);
  [[nodiscard]] Nanoseconds elapsed() const;
  // Returns whether the recording should end, because it was told to, a write failed, the command ended or the time is
  // up. It also forwards the signal that asked for the end to the command.
  bool shouldEnd();
  // Gives a frame its number, start and wall-clock time, and counts it.
  void count(Frame& frame);
  // Returns the audio packets that were captured since the last call. With `last`, it stops the capture first.
  std::vector<TrackPacket> takeSound(bool last = false);

  // Sends a batch to the viewers and the file, which the first call creates. The encoder's thread may call this.
  void write(PacketBatch& batch);
  [[nodiscard]] bool written() const { return written_; }
  void finish();

 private:
  const RecordOptions& options_;
  capture::Command& command_;
  const Context& context_;
  Report& report_;
  ReportCounter counter_{report_};
  Interruption::Recording recording_{context_.interruption};
  capture::Microphones microphones_;
  Metadata metadata_;
  std::optional<Clock::time_point> origin_;
  bool over_ = false;
  std::atomic<bool> writeFailed_ = false;
  std::optional<ViewerFeed> viewers_;
  std::optional<OutputFile> output_;
  std::optional<PacketWriter> writer_;
  std::atomic<bool> written_ = false;
};

}  // namespace rdv
