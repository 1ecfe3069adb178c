#include "jobs/diff/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/picture/change_map.h"
#include "core/picture/region_text.h"
#include "jobs/diff/difference.h"
#include "jobs/diff/pictures.h"
#include "jobs/diff/refinement.h"
#include "jobs/inspect.h"
#include "jobs/salvage/salvage.h"

namespace rdv::diff {
namespace {

double seconds(Nanoseconds time) { return toSeconds(time, kNanosecondTimeBase); }

// Where the pictures have several sizes, a rectangle need only fit into one of them.
void requireFit(const Region& rectangle, const Both<Recording>& recordings) {
  Region largest;
  for (const Recording& recording : recordings) {
    for (const FormatSpan& span : recording.summary().index.spans) {
      const Region picture = wholePicture(span.video.format);
      if (intersection(rectangle, picture) == rectangle) return;
      if (int64_t{picture.width} * picture.height > int64_t{largest.width} * largest.height) largest = picture;
    }
  }
  throw Error(ErrorKind::kUsage, fmt::format("the ignored rectangle {} does not fit into the picture of {}x{}",
                                             regionText(rectangle), largest.width, largest.height));
}

Selection partOf(const Recording& recording, const DiffOptions& options) {
  const Index& index = recording.summary().index;
  const Nanoseconds length = index.end() - index.start();
  Selection part = options.part;
  if (options.fromEnd) part.from = std::max<Nanoseconds>(length - *options.fromEnd, 0);
  if (options.toEnd) part.to = length - *options.toEnd;
  return part;
}

// Counts the pictures up to the end of one gap, or up to the difference if that is in it.
void countPictures(const Sides& sides, std::span<const Gap> gaps, size_t side, Position end,
                   ComparedRecording& counts) {
  const Timeline& timeline = sides.timelines[side];
  for (Position position = 0; position < std::min(end, gaps.back().pictures[side].end); ++position)
    counts.restingPictures += timeline.rests(position) ? 1 : 0;
  for (const Gap& gap : gaps) {
    for (const Stretch& stretch : passedOver(sides.timelines, gap, side)) {
      for (Position position = stretch.first; position < std::min(end, stretch.end); ++position) {
        ++counts.passedOver;
        counts.longestPassedOver = std::max(counts.longestPassedOver, seconds(timeline[position].duration()));
      }
    }
  }
}

DifferencePlace placeOf(const Sides& sides, const Difference& difference, size_t side) {
  const Snapshot& snapshot = difference.pictures[side];
  const ShownPicture& picture = sides.timelines[side][snapshot.position];
  const PictureFormat& format = snapshot.video.format;
  DifferencePlace place{.frame = picture.frame,
                        .time = seconds(picture.start),
                        .duration = seconds(picture.duration()),
                        .format = format,
                        .rectangle = difference.pixels ? difference.pixels->bounds() : wholePicture(format)};
  const Index& index = sides.recordings[side].summary().index;
  const auto after = std::ranges::upper_bound(index.marks, picture.frame, {}, &Mark::frame);
  if (after != index.marks.begin()) place.mark = {after[-1].frame, index.elapsedSeconds(after[-1]), after[-1].text};
  return place;
}

DiffResult describe(const Sides& sides, const Alignment& alignment, const std::optional<Difference>& difference) {
  DiffResult result{.settleTime = seconds(sides.timelines[0].settleTime())};
  const std::span<const Gap> gaps(alignment.gaps.data(), difference ? difference->gap + 1 : alignment.gaps.size());
  for (const size_t side : kSides) {
    ComparedRecording& recording = result.recordings[side];
    recording.file = sides.recordings[side].name();
    recording.decodedPictures = sides.recordings[side].decodedPictures();
    Position end = sides.timelines[side].size();
    if (difference) {
      recording.place = placeOf(sides, *difference, side);
      recording.ended = difference->kind == DifferenceKind::kEnd && gaps.back().pictures[side].end == end;
      end = std::max(difference->pictures[side].position, gaps.back().pictures[side].first);
    }
    countPictures(sides, gaps, side, end, recording);
  }
  if (difference) result.difference = difference->kind;
  if (difference && difference->pixels) result.pixels = difference->pixels->count();
  return result;
}

Error mismatchError(const Sides& sides, const Difference& difference) {
  const DifferencePlace own = placeOf(sides, difference, 0);
  const std::string where = difference.pixels ? regionText(own.rectangle) : "size or pixel format";
  const std::string cause = fmt::format("differs from frame {} of {} in {}", placeOf(sides, difference, 1).frame,
                                        sides.recordings[1].name(), where);
  return Error(ErrorKind::kMismatch, cause).atFrame(own.frame);
}

// Returns the name of a recording that lacks frames of its source, if the two match in all that is left.
std::optional<std::string> compare(const DiffOptions& options, const std::string& folder, const Context& context,
                                   Report& report) {
  const auto onFrame = [&](int64_t frame) { context.progress(report, Step::kComparing, frame); };
  Both<Recording> recordings{Recording(report.input, options.ignored, context.runtimeOptions, onFrame),
                             Recording(options.other, options.ignored, context.runtimeOptions, onFrame)};
  reportTotals(recordings[0].summary(), report);
  for (const Region& rectangle : options.ignored) requireFit(rectangle, recordings);

  const auto list = [&](size_t side) {
    return recordings[side].list(partOf(recordings[side], options), options.settleTime);
  };
  Sides sides{recordings, {list(0), list(1)}};
  const Alignment alignment = alignAndRefine(sides, !options.ignored.empty());
  const std::optional<Difference> difference = findFirstDifference(sides, alignment);
  for (const Recording& recording : recordings) {
    if (recording.chooser().hasChosen()) report.device = deviceName(recording.chooser().device());
    if (!difference && recording.summary().index.origin.damaged) return recording.name();
  }
  DiffResult& result = report.diff.emplace(describe(sides, alignment, difference));
  if (!difference) {
    if (alignment.pairs.empty()) report.warn({"neither recording rests on a picture in the part that was compared"});
    return std::nullopt;
  }
  if (!folder.empty()) {
    writePictures(*difference, options.ignored, folder, context);
    report.output = folder;
    result.pictures = picturePaths(folder);
  }
  throw mismatchError(sides, *difference);
}

}  // namespace
}  // namespace rdv::diff

namespace rdv {

void diffRecordings(const DiffOptions& options, const Context& context, Report& report) {
  // The report names the folder only once the pictures are in it.
  const std::string folder = std::exchange(report.output, {});
  if (!folder.empty()) {
    for (const std::string& path : diff::picturePaths(folder)) context.guard.check(path);
  }
  std::optional<std::string> incomplete;
  suggestSalvage([&](const Context&, Report&) { incomplete = diff::compare(options, folder, context, report); },
                 context, report);
  if (!incomplete) return;
  throw Error(ErrorKind::kDamaged, "was made from a damaged source, so what it has lost cannot be compared")
      .inFile(*incomplete);
}

}  // namespace rdv
