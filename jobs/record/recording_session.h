#pragma once

#include <atomic>
#include <chrono>

#include "capture/audio/microphones.h"
#include "jobs/record/record.h"
#include "jobs/record/viewer_feed.h"
#include "pipeline/write/packet_writer.h"

namespace rdv {

// What every recording has beside its pictures: the sound, the file, the viewers, the report and the reasons to end.
class RecordingSession {
 public:
  using Clock = std::chrono::steady_clock;
  // How often `over` should be asked.
  static constexpr std::chrono::milliseconds kPollPeriod{40};

  // Borrows all. `askForKey` may run on any thread.
  RecordingSession(const RecordOptions& options, capture::Command& command, const Context& context, Report& report,
                   std::function<void()> askForKey);

  // Gives the moment of the first frame, which is time 0.
  void begin(Clock::time_point origin);
  [[nodiscard]] Nanoseconds elapsed() const;
  // Passes a request to finish on to the command.
  bool over();
  // Gives a frame its number, start and wall-clock time, and counts it.
  void count(Frame& frame);
  // With `last`, it ends the sound first.
  std::vector<TrackPacket> takeSound(bool last = false);

  // May run on a thread of its own. The file is made with the first frame.
  void write(PacketBatch& batch);
  [[nodiscard]] bool written() const { return written_; }
  void finish();

 private:
  const RecordOptions& options_;
  capture::Command& command_;
  const Context& context_;
  Report& report_;
  ReportCounter tally_{report_};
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
