#include "pipeline/inspect.h"

#include <algorithm>
#include <utility>

#include "media/framemd5.h"
#include "pipeline/codecs.h"
#include "pipeline/compare.h"
#include "pipeline/observer.h"
#include "pipeline/reading.h"

namespace rdv {
namespace {

bool hasAudio(const Metadata& metadata) {
  return std::ranges::find(metadata.tracks, TrackKind::kAudio, &Track::kind) != metadata.tracks.end();
}

}  // namespace

void verifyFile(const InputOptions& options, const Context& context, Report& report) {
  RdvInput input(report.input, videoOnly(options), Pixels::kChecked, context);
  readInto(input, nullptr, "verifying", context, report, inTurn);
  report.verified = true;
}

void verifyAgainst(const std::string& source, const InputOptions& options, const Context& context, Report& report) {
  RdvInput input(report.input, options, Pixels::kDelivered, context);
  const std::unique_ptr<Input> original = [&] {
    InputOptions sourceOptions = options;
    if (!hasAudio(input.metadata())) sourceOptions.tracks = Tracks::kNoAudio;
    return openInput(source, sourceOptions, context);
  }();
  if (!std::ranges::equal(input.metadata().tracks, original->metadata().tracks, {}, &Track::codec, &Track::codec)) {
    throw Error(Fault::kMismatch, "has other audio or subtitle tracks than " + source);
  }
  Comparison comparison(*original, source, Likeness::kContent, false);
  readInto(input, &comparison, "comparing", context, report, inTurn);
  comparison.finish();
  report.verified = true;
}

void printFrameMd5(const InputOptions& options, const Context& context, Report& report,
                   const std::function<void(std::string_view)>& print) {
  RdvInput input(report.input, videoOnly(options), Pixels::kDelivered, context);
  FrameMd5 hasher;
  Observer printer(
      nullptr, [&](const Frame& frame) { print(hasher.line(*frame.video, frame.picture, frame.time, frame.repeat)); });
  readInto(input, &printer, "hashing", context, report, overlapped);
}

void listFrames(const InputOptions& options, const Context& context, Report& report,
                const std::function<void(const Frame&)>& list) {
  RdvInput input(report.input, videoOnly(options), Pixels::kUnread, context);
  Observer lister(nullptr, list);
  readInto(input, &lister, "listing", context, report, inTurn);
}

void describeFile(Report& report) {
  const bool recording = isBeingRecorded(report.input);
  const RdvFile file(report.input, Tolerance::kStrict);
  report.format = file.reader().video().format;
  report.codec = codecName(file.reader().codec());
  const std::optional<Survey>& known = file.survey();
  Survey survey = known ? *known : file.reader().survey();
  summarise(survey, report);
  report.contents = {file.reader().metadata(), std::move(survey.index), !survey.flaw};
  report.contents->recording = recording && survey.flaw && survey.flaw->fault() == Fault::kUnfinished;
  if (survey.flaw && !report.contents->recording) throw Error(*survey.flaw);
}

void summarise(const Survey& survey, Report& report) {
  const Index& index = survey.index;
  report.bytes = survey.bytes;
  if (index.segments.empty()) return;
  report.codec = codecName(index.segments.front().codec);
  report.format = index.segments.front().video.format;
  report.frames = index.frames;
  report.duration = index.duration();
  for (const Segment& segment : index.segments) {
    report.rawBytes += rawBytesOf(segment.video.format) * static_cast<uint64_t>(segment.frames);
  }
}

}  // namespace rdv
