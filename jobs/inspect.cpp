#include "jobs/inspect.h"

#include <utility>

#include "gpu/codecs.h"
#include "media/pixel/framemd5.h"
#include "pipeline/read/read_with_report.h"
#include "stream/observer.h"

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
  const FileSummary* known = file.survey();
  FileSummary survey = known ? *known : file.reader().survey();
  summarise(survey, report);
  report.contents = {file.reader().metadata(), std::move(survey.index), !survey.damage};
  report.contents->recording = recording && survey.damage && survey.damage->kind() == ErrorKind::kUnfinished;
  if (survey.damage && !report.contents->recording) throw Error(*survey.damage);
}

void summarise(const FileSummary& survey, Report& report) {
  const Index& index = survey.index;
  report.bytes = survey.bytes;
  if (index.spans.empty()) return;
  report.codec = codecName(index.spans.front().codec);
  report.format = index.spans.front().video.format;
  report.frames = index.frames;
  report.duration = index.duration();
  for (const FormatSpan& span : index.spans) {
    report.rawBytes += rawBytesOf(span.video.format) * static_cast<uint64_t>(span.frames);
  }
}

}  // namespace rdv
