#include "jobs/inspect.h"

#include <utility>

#include "media/pixel/framemd5.h"
#include "pipeline/codecs.h"
#include "pipeline/read/observer.h"
#include "pipeline/read/read_with_report.h"

namespace rdv {
namespace {

// A listing shows the frames as they are stored, even one that began before the part.
InputOptions listed(InputOptions options) {
  options.storedTimes = true;
  return videoOnly(std::move(options));
}

}  // namespace

void printFrameMd5(const InputOptions& options, const Context& context, Report& report,
                   const std::function<void(std::string_view)>& print) {
  RdvInput input(report.input, listed(options), Pixels::kDelivered, context);
  FrameMd5 hasher;
  Observer printer(
      nullptr, [&](const Frame& frame) { print(hasher.line(*frame.video, frame.picture, frame.time, frame.repeat)); });
  readInto(input, &printer, "hashing", context, report, overlapped);
}

void listFrames(const InputOptions& options, const Context& context, Report& report,
                const std::function<void(const Frame&)>& list) {
  RdvInput input(report.input, listed(options), Pixels::kUnread, context);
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
