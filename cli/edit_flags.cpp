#include "cli/edit_flags.h"

#include <algorithm>

#include "cli/parse_options.h"

namespace rdv::cli {
namespace {

using Value = const std::string&;

// Returns the time after a minus sign, or nothing if there is no such sign.
std::optional<Nanoseconds> parseTimeFromEnd(std::string_view text) {
  return text.starts_with('-') ? std::optional(parseTime(text.substr(1))) : std::nullopt;
}

Mask parseMask(std::string_view text) {
  const size_t at = text.find('@');
  return {parseRegion(text.substr(0, at)), at == std::string_view::npos ? TimeSpan() : parseRange(text.substr(at + 1))};
}

}  // namespace

void addSelectionFlags(CommandLine& line, InputOptions& input, bool allowLists) {
  Selection& selection = input.selection;
  EditRequest& request = input.request;
  line.section("Choosing and editing");
  line.option("--from", "TIME", "start at this time: 90, 1:30.5, 500ms; -30 counts from the end", [&](Value v) {
    request.fromEnd = parseTimeFromEnd(v);
    if (!request.fromEnd) selection.from = parseTime(v);
  });
  // CLI11 calls the setters in the order in which the options were added, so --from is known when --to is checked.
  line.option("--to", "TIME", "end before this time", [&](Value v) {
    request.toEnd = parseTimeFromEnd(v);
    if (!request.toEnd) selection.to = parseTime(v);
    if (request.toEnd ? request.fromEnd && request.fromEnd <= request.toEnd : *selection.to <= selection.from)
      throw Error(ErrorKind::kUsage, "the end must come after the start");
  });
  line.option("--frames", allowLists ? "LIST" : "A:B",
              allowLists ? "take these frames, counted from 0, such as 3,17,40:50 (which ends at 49)"
                         : "take the frames from A up to the one before B, counted from 0",
              [&selection, allowLists](Value v) {
                selection.frames = parseFrames(v);
                if (!allowLists && selection.frames.size() > 1)
                  throw Error(ErrorKind::kUsage, "takes one range, not a list");
              });
  line.excludes("--frames", {"--from", "--to"});
}

void addEditFlags(CommandLine& line, InputOptions& input) {
  EditRequest& request = input.request;
  line.repeatable("--keep", "RANGES", "keep only these stretches, such as 5-1:30,2:00-", [&](Value v) {
    for (const TimeSpan& range : parseRanges(v)) {
      if (!request.keep.empty() && range.begin < request.keep.back().end)
        throw Error(ErrorKind::kUsage,
                    "the ranges must be in order and must not overlap; rdvenc --join reorders parts");
      request.keep.push_back(range);
    }
  });
  line.repeatable("--cut", "RANGES", "remove these stretches, and close the gaps",
                  [&](Value v) { std::ranges::copy(parseRanges(v), std::back_inserter(request.cut)); });
  line.option("--max-idle", "TIME", "shorten each still and silent stretch to this length",
              [&](Value v) { request.maxIdle = parseTime(v); });
  line.option("--crop", "WxH+X+Y", "keep only this rectangle", [&](Value v) { input.picture.crop = parseRegion(v); });
  line.repeatable("--mask", "WxH+X+Y[@RANGE]", "paint this rectangle black; repeatable",
                  [&](Value v) { input.picture.masks.push_back(parseMask(v)); });
  line.excludes("--frames", {"--keep", "--cut", "--max-idle"});
}

void excludeEdits(CommandLine& line, const std::string& name) {
  line.excludes(name, {"--keep", "--cut", "--max-idle", "--crop", "--mask"});
}

void addTrackFlags(CommandLine& line, TrackFilter& tracks) {
  line.flag("--no-audio", "leave the audio out", [&tracks] { tracks.audio = false; });
  line.flag("--no-keys", "leave the recorded keys out", [&tracks] { tracks.keys = false; });
  line.flag("--no-input", "leave the recorded keys and pointer events out",
            [&tracks] { tracks.keys = tracks.pointer = false; });
}

}  // namespace rdv::cli
