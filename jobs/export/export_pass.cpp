#include "jobs/export/export_pass.h"

#include <utility>

#include "core/error_handling.h"
#include "core/track/side_data_names.h"
#include "platform/files/file_io.h"

namespace rdv {

ExportPass::ExportPass(const std::string& path, const RdvInput& input, const ExportOptions& options, ExportFiles& files,
                       const Context& context, Report& report)
    : input_(input),
      metadata_(input.metadata()),
      options_(options.conversions),
      kind_(options_.kind),
      files_(files),
      context_(context),
      report_(report),
      analysis_(analyseExport(path, input, options.input, kind_, context)),
      conversions_(options_, context.runtimeOptions.threads, *this) {
  if (kind_ == SinkKind::kMkv && hasKeys(metadata_)) context.guard.keepSecret();  // No other kind holds them.
  if (options.verify) readBack_.emplace(path, options.input, options_, analysis_.trackStats, context);
}

void ExportPass::take(const Frame& frame) {
  const bool changed = std::exchange(video_, frame.video) != frame.video;
  if (sink_ && changed &&
      (kind_ == SinkKind::kPng || inFile(fileName_, [&] { return needsNewFile(kind_, *firstVideo_, *video_); }))) {
    endSink();
  }
  if (!sink_) {
    beginSink(frame);
  } else if (changed) {
    sink_->describe(*video_);
  }
  if (kind_ == SinkKind::kPng) images_.push_back({.number = frame.number, .video = frame.video});
  write([&] { sink_->write(frame.picture, frame.time, frame.extras, frame.repeat); });
  files_.countFrame();
  while (!early_.empty()) take(early_.pop());
}

void ExportPass::take(const TrackPacket& packet) {
  if (!sink_) return early_.push(packet);
  write([&] { tracks_->convert(packet, [&](TrackPacket&& made) { sink_->write(made); }); });
}

void ExportPass::beginSink(const Frame& frame) {
  openFile(frame);
  firstVideo_ = frame.video;
  write([&] {
    SinkSettings settings = planFile(frame);
    if (kind_ == SinkKind::kPng) settings.onImage = std::bind_front(&ExportPass::writeImage, this);
    // Several threads compress PNG images in batches, which would hold back the latest frames of a live input.
    if (kind_ == SinkKind::kPng && isStream(report_.input)) settings.threads = 1;
    sink_.emplace(file_->descriptor(), settings);
  });
}

void ExportPass::openFile(const Frame& frame) {
  file_ = &files_.open(frame);
  fileName_ = file_->name();
}

void ExportPass::writeImage(std::span<const uint8_t> image) {
  if (file_ == nullptr) openFile(images_.front());
  images_.pop_front();
  FileSink(file_->descriptor()).write(image);
  closeFile();
}

// Chooses the time base of the file, and the time that becomes its time 0.
SinkSettings ExportPass::planFile(const Frame& frame) {
  const bool complete = analysis_.ticks.has_value();
  TickChooser ticks = analysis_.ticks.value_or(TickChooser());
  if (!complete) ticks.add(*frame.video, frame.time);
  const std::optional<Rational> rate = options_.constantRate();
  Rational tick = rate ? reciprocal(*rate) : ticks.tickFor(kind_, complete);

  const Nanoseconds first = toNanoseconds(frame.time.pts, frame.video->timeBase);
  const bool onTicks = kind_ == SinkKind::kAvi;
  const Nanoseconds start =
      tracks_.emplace(kind_, metadata_, analysis_.trackStats, first, onTicks ? tick : kMillisecondTimeBase).start();
  const bool isPart = files_.hasFrames() || findValue(metadata_.videoParameters, parameter::kPart) != nullptr;
  const bool keepsStart = keepsStartTime(kind_) && !isForSharing(kind_) && !isPart && !rate && start >= 0;
  const Nanoseconds origin = keepsStart ? 0 : start;
  // If the first frame misses the ticks by more than the rounding to nanoseconds, the time base must be finer.
  if (!onTicks && distanceFromTick(first - origin, tick) > 2) tick = ticks.withMilliseconds(kind_, tick, complete);
  return {kind_, *frame.video, tracks_->metadata(), context_.runtimeOptions.threads, origin, first, tick};
}

void ExportPass::endSink() {
  write([&] {
    tracks_->finish([&](TrackPacket&& made) { sink_->write(made); });
    sink_->finish();
  });
  // Nobody expects an export for sharing to keep everything.
  std::vector<std::string>& losses = isForSharing(kind_) ? report_.notes : report_.warnings;
  for (const std::string& line : tracks_->losses) addOnce(losses, line);
  for (const std::string& line : sink_->losses()) addOnce(losses, line);
  for (const std::string& line : tracks_->notes) addOnce(report_.notes, line);
  for (const std::string& line : sink_->notes()) addOnce(report_.notes, line);
  sink_.reset();
  if (file_ != nullptr) closeFile();
}

void ExportPass::closeFile() {
  OutputFile& file = *std::exchange(file_, nullptr);
  if (readBack_) {
    file.sync();
    readBack_->check(file.readablePath(), file.name(), firstVideo_->format);
  }
  files_.close();
}

void ExportPass::finish() {
  for (const std::string& note : conversions_.finish(input_.hiddenPictures())) addOnce(report_.notes, note);
  if (!sink_) return;
  endSink();
  if (readBack_) inFile(fileName_, [&] { readBack_->finish(report_); });
}

void ExportPass::keepImages() {
  if (kind_ == SinkKind::kPng && sink_) endSink();
}

void ExportPass::write(const std::function<void()>& action) {
  try {
    action();
  } catch (Error& error) {
    if (file_ != nullptr) throwIfReaderLeft(*file_);
    error.inFile(fileName_);
    throw;
  }
}

}  // namespace rdv
