#include "jobs/record/recording_session.h"

#include <algorithm>
#include <iterator>

#include "jobs/inspect.h"
#include "pipeline/read/rdv_file.h"

namespace rdv {

RecordingSession::RecordingSession(const RecordOptions& options, capture::Command& command, const Context& context,
                                   Report& report, std::function<void()> askForKey)
    : options_(options),
      command_(command),
      context_(context),
      report_(report),
      microphones_(options.audio, clock_),
      metadata_{.tracks = microphones_.tracks()} {
  report.codec = options.encoder.codec->name;
  report.live = true;
  if (options.input) {
    input_.emplace(options.screen.display, *options.input, clock_,
                   [&context] { return context.interruption.finishRequested(); });
    input_->addTracks(metadata_.tracks);
  }
  if (!options.serve) return;
  Metadata served = metadata_;
  if (hasKeys(served) && !options.servesKeys) served.tracks.pop_back();
  viewers_.emplace(*options.serve, served, std::move(askForKey));
  options.onServing(viewers_->address().text());
}

void RecordingSession::begin(capture::Moment origin) { clock_.start(origin); }

void RecordingSession::startCommand(Tags variables) {
  variables.push_back(control_.variable());
  command_.start(variables);
}

bool RecordingSession::shouldEnd() {
  if (!over_ && context_.interruption.finishRequested()) {
    over_ = true;
    if (const int signal = context_.interruption.signalToPassOn(); signal != 0) command_.signal(signal);
  }
  over_ = over_ || writeFailed_ || command_.ended() || (options_.duration && elapsed() >= *options_.duration);
  return over_;
}

void RecordingSession::count(Frame& frame, capture::Moment captured) {
  frame.number = report_.frames;
  frame.start = toNanoseconds(frame.time.pts, frame.video->timeBase);
  frame.wallClock = clock_.wallClockOrigin(captured) + frame.start / kNanosecondsPerMicrosecond;
  if (frame.number == 0) metadata_.wallClock = frame.wallClock;
  counter_.add(frame);
}

void RecordingSession::setPlace(const capture::X11Place& place) {
  if (input_) input_->setPlace(place);
}

std::vector<TrackPacket> RecordingSession::takePackets(bool last) {
  if (last) microphones_.finish();
  report_.warn(microphones_.takeWarnings());
  std::vector<TrackPacket> packets = microphones_.takePackets();
  if (input_) std::ranges::move(input_->takePackets(last, report_.warnings), std::back_inserter(packets));
  // The status is shown here, since no frames come during a pause or from an idle program.
  report_.recorder = {elapsed(), clock_.isPaused()};
  if (!options_.audio.empty()) report_.recorder->soundPeak = microphones_.peak();
  if (written_) report_.bytes = writer_->bytes();
  context_.progress(report_, Step::kRecording, report_.frames);
  return packets;
}

void RecordingSession::write(PacketBatch& batch) {
  if (!written_) {
    output_.emplace(report_.output, Placement::kOnCheckpoint, context_.guardFor(metadata_), context_.interruption);
    writer_.emplace(
        *output_, metadata_, true, [this] { writeFailed_ = true; }, *output_, options_.keptLength);
    written_ = true;
  }
  if (viewers_) viewers_->send(batch);
  writer_->write(batch);
}

void RecordingSession::finish() {
  writer_->finish({});
  report_.bytes = writer_->bytes();
  output_->commit();
  report_.recorder.value().finishedPath = output_->readablePath();
  if (options_.keptLength) {
    report_.rawBytes = 0;
    reportTotals(*RdvFile(output_->readablePath(), Tolerance::kStrict).summary(), report_);
  }
  control_.noteFinished();
}

}  // namespace rdv
