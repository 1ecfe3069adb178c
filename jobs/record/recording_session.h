#pragma once

#include <atomic>
#include <chrono>

#include "capture/audio/microphones.h"
#include "capture/command.h"
#include "jobs/record/record_options.h"
#include "jobs/record/remote_control.h"
#include "jobs/record/rolling_writer.h"
#include "jobs/record/viewer_feed.h"
#include "pipeline/context.h"
#include "platform/files/output_thread.h"

// Holds what recordScreen and recordGl have in common.
namespace rdv {

// Manages everything in a recording but its pictures: the clock, the sound, the input events, the file, the viewers,
// the remote control, the report and when to end.
class RecordingSession {
 public:
  // A job should call `shouldEnd` this often.
  static constexpr std::chrono::milliseconds kPollPeriod{40};

  // Borrows all arguments. `askForKey` asks the encoder for a key frame, and may be called on any thread.
  RecordingSession(const RecordOptions& options, capture::Command& command, const Context& context, Report& report,
                   std::function<void()> askForKey);

  // Sets the moment of the first frame, which becomes time 0.
  void begin(capture::Moment origin);
  [[nodiscard]] const capture::RecordingClock& clock() const { return clock_; }
  [[nodiscard]] Nanoseconds elapsed() const { return clock_.timeAt(capture::momentNow()); }
  // Starts the command with these variables, and with the one that leads it to this recorder.
  void startCommand(Tags variables);
  // Returns whether the recording should end, because it was told to, a write failed, the command ended or the time is
  // up. It also forwards the signal that asked for the end to the command.
  bool shouldEnd();
  // Gives a frame that was captured at this moment its number, start and wall-clock time, and counts it.
  void count(Frame& frame, capture::Moment captured);
  // Says where the picture lies, for the places of the pointer.
  void setPlace(const capture::X11Place& place);
  // These return what has come since the last call: the packets of sound and input events, and the marks. With `last`,
  // nothing more is taken afterwards.
  std::vector<TrackPacket> takePackets(bool last);
  std::vector<PendingMark> takeMarks(bool last) { return control_.takeMarks(last); }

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
  capture::RecordingClock clock_;
  RemoteControl control_{clock_, context_.interruption, report_};
  capture::Microphones microphones_;
  std::optional<capture::InputRecorder> input_;
  Metadata metadata_;
  bool over_ = false;
  std::atomic<bool> writeFailed_ = false;
  std::optional<ViewerFeed> viewers_;
  std::optional<OutputFile> output_;
  std::optional<OutputThread<RollingWriter>> writer_;
  std::atomic<bool> written_ = false;
};

}  // namespace rdv
