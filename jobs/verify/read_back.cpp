#include "jobs/verify/read_back.h"

#include <unistd.h>

#include "core/error_handling.h"
#include "media/output/export_tracks.h"
#include "pipeline/read/media_input.h"
#include "platform/text.h"

namespace rdv {
namespace {

// Returns the rules that excuse whatever this kind of export cannot hold.
ComparisonRules rulesFor(SinkKind kind, const Metadata& metadata, const std::vector<TrackStats>& trackStats) {
  ComparisonRules rules{CompareMode::kExported,
                        {part::kTags, part::kDispositions, part::kAppearance, part::kChannelLayouts}};
  if (kind != SinkKind::kMkv) rules.optional.insert({part::kChapters, part::kSideData});
  // APNG rounds long pauses, and NUT does not state the last duration.
  if (!keepsTimes(kind) || kind == SinkKind::kApng) rules.optional.insert({part::kTimes, part::kLastDuration});
  if (kind == SinkKind::kNut) rules.optional.insert(part::kLastDuration);
  const ExportTracks tracks(kind, metadata, trackStats, 0, kMillisecondTimeBase);
  for (uint32_t track = 0; track < metadata.tracks.size(); ++track) {
    if (tracks.routes()[track].leftOut) rules.absent.insert(track);
  }
  return rules;
}

}  // namespace

ReadBack::Original::Original(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
                             const Context& context)
    : RdvInput(path, options, PixelMode::kDelivered, context),
      conversions_(conversions),
      threads_(context.runtimeOptions.threads) {}

void ReadBack::Original::read(Consumer& consumer) {
  Conversions conversions(conversions_, threads_, consumer);
  ignoringBadData([&] { RdvInput::read(conversions); });
  conversions.finish();
}

ReadBack::ReadBack(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
                   const std::vector<TrackStats>& trackStats, const Context& context)
    : context_(context),
      kind_(conversions.kind),
      original_(path, options, conversions, context),
      rules_(rulesFor(kind_, original_.metadata(), trackStats)),
      comparison_(original_, inputName(path), rules_) {}

void ReadBack::finish(Report& report) {
  for (const uint32_t track : rules_.absent) {
    addOnce(report.unverifiedParts, trackName(original_.metadata().tracks[track], track));
  }
  if (kind_ == SinkKind::kRaw || kind_ == SinkKind::kPng) addOnce(report.unverifiedParts, part::kTimes);
  comparison_.finish(report);
}

void ReadBack::check(const std::string& path, const std::string& name, const PictureFormat& format) {
  InputOptions options;
  if (kind_ == SinkKind::kRaw) options.raw = {format.width, format.height, exportedPixelFormat(kind_, format), {1, 1}};
  try {
    const std::unique_ptr<Input> copy = openMedia(path, options, context_);
    comparison_.read(*copy, std::bind_front(&Input::read, copy.get()));
  } catch (const Error& error) {
    // A file that can be read but that FFmpeg cannot make sense of, such as an empty one, is a bad export too.
    const bool garbled = error.kind() == ErrorKind::kFailed && error.file() == path && access(path.c_str(), R_OK) == 0;
    throw withFinalName(garbled ? Error(ErrorKind::kDamaged, error.cause()) : error, path, name);
  }
}

}  // namespace rdv
