#include "jobs/record/recording_session.h"

#include "platform/wall_clock.h"

namespace rdv {

RecordingSession::RecordingSession(const RecordOptions& options, capture::Command& command, const Context& context,
                                   Report& report, std::function<void()> askForKey)
    : options_(options),
      command_(command),
      context_(context),
      report_(report),
      microphones_(options.audio),
      metadata_{.tracks = microphones_.tracks()} {
  report.codec = options.encoder.codec->name;
  report.live = true;
  if (!options.serve) return;
  viewers_.emplace(*options.serve, metadata_, std::move(askForKey));
  options.onServing(viewers_->address().text());
}

void RecordingSession::begin(Clock::time_point origin) {
  origin_ = origin;
  metadata_.wallClock = wallClockAt(origin);
  microphones_.startAt(origin);
}

Nanoseconds RecordingSession::elapsed() const {
  return origin_ ? std::chrono::nanoseconds(Clock::now() - *origin_).count() : 0;
}

bool RecordingSession::shouldEnd() {
  if (!over_ && context_.interruption.finishRequested()) {
    over_ = true;
    if (const int signal = context_.interruption.signalToPassOn(); signal != 0) command_.signal(signal);
  }
  over_ = over_ || writeFailed_ || command_.ended() || (options_.duration && elapsed() >= *options_.duration);
  return over_;
}

void RecordingSession::count(Frame& frame) {
  frame.number = report_.frames;
  frame.start = toNanoseconds(frame.time.pts, frame.video->timeBase);
  frame.wallClock = wallClockAt(*origin_) + frame.start / kNanosecondsPerMicrosecond;
  counter_.add(frame);
  if (written_) report_.bytes = writer_->bytes();
  context_.progress(report_, Step::kRecording, report_.frames);
}

std::vector<TrackPacket> RecordingSession::takeSound(bool last) {
  if (last) microphones_.finish();
  report_.warn(microphones_.takeWarnings());
  // Warnings are shown with the progress, and an idle program sends no frame that would report any.
  context_.progress(report_, std::nullopt, 0);
  return microphones_.takePackets();
}

void RecordingSession::write(PacketBatch& batch) {
  if (!written_) {
    output_.emplace(report_.output, Placement::kOnCheckpoint, context_.guard, context_.interruption);
    writer_.emplace(*output_, metadata_, true, [this] { writeFailed_ = true; });
    written_ = true;
  }
  if (viewers_) viewers_->send(batch);
  writer_->write(batch);
}

void RecordingSession::finish() {
  writer_->finish({});
  report_.bytes = writer_->bytes();
  output_->commit();
}

}  // namespace rdv
