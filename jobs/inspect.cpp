#include "jobs/inspect.h"

#include <utility>

#include "core/error_handling.h"
#include "gpu/codecs.h"
#include "media/pixel/framemd5.h"
#include "pipeline/edit/plan_edit.h"
#include "pipeline/read/read_with_report.h"
#include "stream/observer.h"

namespace rdv {
namespace {

// Returns the options for a listing, which shows frames with their stored times, even one that began before the
// selection.
InputOptions listingOptions(InputOptions options, const Context& context, Report& report) {
  options = planEdit(report.input, std::move(options), context, report);
  options.storedTimes = true;
  return videoOnly(std::move(options));
}

}  // namespace

void printFrameMd5(const InputOptions& options, const Context& context, Report& report,
                   const std::function<void(std::string_view)>& print) {
  RdvInput input(report.input, listingOptions(options, context, report), PixelMode::kDelivered, context);
  FrameMd5 hasher;
  Observer printer(
      nullptr, [&](const Frame& frame) { print(hasher.line(*frame.video, frame.picture, frame.time, frame.repeat)); });
  readWithReport(input, &printer, Step::kHashing, context, report, readOverlapped);
}

void listFrames(const InputOptions& options, const Context& context, Report& report,
                const std::function<void(const Frame&)>& list) {
  RdvInput input(report.input, listingOptions(options, context, report), PixelMode::kListed, context);
  Observer lister(nullptr, list);
  readWithReport(input, &lister, Step::kListing, context, report, readInTurn);
}

void listEvents(const InputOptions& options, const Context& context, Report& report,
                const EventLister::Callback& list) {
  InputOptions wanted = planEdit(report.input, options, context, report);
  wanted.storedTimes = true;
  wanted.tracks.audio = wanted.tracks.others = false;
  RdvInput input(report.input, wanted, PixelMode::kListed, context);
  EventLister lister(input.metadata().tracks, list);
  try {
    readWithReport(input, &lister, Step::kListing, context, report, readInTurn);
  } catch (const Error& error) {
    if (isBadData(error)) lister.finish();
    throw;
  }
  lister.finish();
}

void describeFile(Report& report) {
  const bool recording = isBeingRecorded(report.input);
  const RdvFile file(report.input, Tolerance::kStrict);
  report.format = file.reader().video().format;
  report.codec = codecName(file.reader().codec());
  const FileSummary* known = file.summary();
  FileSummary summary = known ? *known : file.reader().summarise();
  reportTotals(summary, report);
  report.contents = {file.reader().metadata(), std::move(summary.index), !summary.damage};
  report.contents->recording = recording && summary.damage && summary.damage->kind() == ErrorKind::kUnfinished;
  if (summary.damage && !report.contents->recording) throw Error(*summary.damage);
}

void reportTotals(const FileSummary& summary, Report& report) {
  const Index& index = summary.index;
  report.bytes = summary.bytes;
  if (index.spans.empty()) return;
  report.codec = codecName(index.spans.front().codec);
  report.format = index.spans.front().video.format;
  report.frames = index.frames;
  report.duration = index.duration();
  for (const FormatSpan& span : index.spans) {
    report.rawBytes += rawBytesPerFrame(span.video.format) * static_cast<uint64_t>(span.frames);
  }
}

}  // namespace rdv
