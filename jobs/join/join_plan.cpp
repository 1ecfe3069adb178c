#include "jobs/join/join_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/advice.h"
#include "media/output/export_tags.h"
#include "media/tracks/track_coding.h"
#include "media/tracks/track_cutter.h"
#include "pipeline/edit/part_times.h"

namespace rdv {
namespace {

// A time that is this close to a tick misses it only by the rounding to nanoseconds.
constexpr Nanoseconds kTickTolerance = 100;

// Returns whether each stream of the part begins after the same stream of the part before has ended.
bool liesAfter(const JoinPart& part, const JoinPart& before) {
  for (size_t i = 0; i < std::min(part.trackStats.size(), before.trackStats.size()); ++i) {
    const TrackStats& own = part.trackStats[i];
    if (isCue(own.decoded) || !own.start || !before.trackStats[i].start) continue;
    if (*own.start < before.trackStats[i].end + before.shift - kOneMillisecond) return false;
  }
  return part.firstFrame > before.lastFrame + before.shift;
}

void checkTracks(const JoinPart& part, const JoinPart& first) {
  const auto refuse = [&](const std::string& cause, bool audio) {
    return Error(ErrorKind::kFailed, cause + (audio ? advise(Advice::kJoinWithoutAudio) : "")).inFile(part.name);
  };
  const size_t common = std::min(part.trackStats.size(), first.trackStats.size());
  for (size_t i = 0; i < common; ++i) {
    const Track& own = part.trackStats[i].decoded;
    const Track& wanted = first.trackStats[i].decoded;
    if (const std::optional<std::string> difference = codingDifference(own, wanted)) {
      throw refuse(fmt::format("{} {} {}", trackName(own, part.keptTracks[i]), *difference, first.name),
                   own.kind == TrackKind::kAudio || wanted.kind == TrackKind::kAudio);
    }
  }
  if (part.trackStats.size() == first.trackStats.size()) return;
  const JoinPart& longer = common < part.trackStats.size() ? part : first;
  const Track& extra = longer.trackStats[common].decoded;
  const std::string name = trackName(extra, longer.keptTracks[common]);
  throw refuse(&longer == &part ? fmt::format("has {}, which {} lacks", name, first.name)
                                : fmt::format("lacks {} of {}", name, first.name),
               extra.kind == TrackKind::kAudio);
}

// Merges a part's tags into the result. If a name has two values, the earlier one stays.
void addTags(Tags& joined, const Tags& tags, const JoinPart& part, Report& report) {
  for (const auto& [name, value] : tags) {
    if (describesCoding(name, value) || name == "timecode" || name == "creation_time") continue;
    const std::string* earlier = findValue(joined, name);
    if (earlier == nullptr) {
      joined.emplace_back(name, value);
    } else if (*earlier != value) {
      addOnce(report.notes,
              fmt::format("the tag \"{}\" has the value of an earlier part, not that of {}", name, part.name));
    }
  }
}

// Appends a part's chapters, clipped and shifted. A chapter that a cut has divided becomes one again.
void addChapters(std::vector<Chapter>& joined, const std::vector<JoinPart>& parts, size_t number) {
  const JoinPart& part = parts[number];
  std::vector<Chapter> chapters = part.metadata.chapters;
  clipChapters(chapters, {number == 0 ? TimeSpan::kEarliest : part.span.begin,
                          number + 1 == parts.size() ? TimeSpan::kLatest : part.span.end});
  const JoinPart& before = parts[std::max<size_t>(number, 1) - 1];
  const bool mayGoOn = part.isCut() || part.shift == before.shift;
  const auto earlier = std::ssize(joined);
  for (const Chapter& chapter : chapters) {
    const Nanoseconds start = toNanoseconds(chapter.start, chapter.timeBase);
    const Nanoseconds end = toNanoseconds(chapter.end, chapter.timeBase) + part.shift;
    const auto divided = std::find_if(joined.begin(), joined.begin() + earlier, [&](const Chapter& own) {
      return own.tags == chapter.tags && std::abs(own.end - before.span.end - before.shift) <= kOneMillisecond;
    });
    if (mayGoOn && start <= part.firstFrame + kOneMillisecond && divided != joined.begin() + earlier) {
      divided->end = end;
    } else {
      joined.push_back({kNanosecondTimeBase, start + part.shift, end, chapter.tags});
    }
  }
}

}  // namespace

void matchLosslessSound(std::vector<JoinPart>& parts) {
  for (JoinPart& part : parts) {
    for (size_t i = 0; i < part.trackStats.size(); ++i) {
      Track& own = part.trackStats[i].decoded;
      const auto other = std::ranges::find_if(parts, [&](const JoinPart& one) {
        return i < one.trackStats.size() && one.trackStats[i].decoded.codec != own.codec;
      });
      if (own.kind != TrackKind::kAudio || other == parts.end()) continue;
      Track cut = own;
      makeTrackCutter(cut);
      if (cut.codec == other->trackStats[i].decoded.codec) own = std::move(cut);
    }
  }
}

void placeParts(std::vector<JoinPart>& parts, bool keepGaps, Report& report) {
  constexpr double kVisibleGap = 0.25;  // in seconds; a shorter gap gets no note
  for (size_t i = 1; i < parts.size(); ++i) {
    JoinPart& part = parts[i];
    const JoinPart& before = parts[i - 1];
    const Nanoseconds gap = part.span.begin - (before.span.end + before.shift);
    if (keepGaps && liesAfter(part, before)) {
      if (toSeconds(gap, kNanosecondTimeBase) <= kVisibleGap) continue;
      report.notes.push_back(fmt::format("{} starts {:.1f} s after the part before it ends{}", part.name,
                                         toSeconds(gap, kNanosecondTimeBase), advise(Advice::kCloseGaps)));
      continue;
    }
    part.shift = -gap;
    if (std::abs(part.shift) > TimeSpan::kLatest / 2)
      throw Error(ErrorKind::kFailed, "a timestamp is too large to move");
    const Rational timeBase = shiftedTimeBase(part.lastTimeBase, parts, i);
    if (distanceFromTick(part.shift, timeBase) <= kTickTolerance) {
      part.shift = toNanoseconds(rescaleNearest(part.shift, kNanosecondTimeBase, timeBase), timeBase);
    }
    if (keepGaps && part.isCut() && before.isCut() && part.firstFrame < before.firstFrame) {
      report.warnings.push_back(fmt::format("{} starts before {} but is joined after it{}", part.name, before.name,
                                            advise(Advice::kCheckJoinOrder)));
    }
  }
}

Rational shiftedTimeBase(Rational own, const std::vector<JoinPart>& parts, size_t part) {
  const Nanoseconds shift = parts[part].shift;
  if (distanceFromTick(shift, own) <= kTickTolerance) return own;
  std::vector<Rational> units{kMillisecondTimeBase};
  for (const TrackStats& track : parts[part].trackStats) {
    if (const int rate = sampleRateOf(track.decoded); rate > 0) units.push_back({1, rate});
  }
  for (size_t i = 0; i < part; ++i) {
    if (std::ranges::count(units, parts[i].lastTimeBase) == 0) units.push_back(parts[i].lastTimeBase);
  }
  Rational finest = own;
  for (const Rational unit : units) {
    const Rational alone = commonTimeBase(own, unit).value_or(own);
    if (distanceFromTick(shift, alone) <= kTickTolerance) return alone;
    finest = commonTimeBase(finest, unit).value_or(finest);
  }
  return finest;
}

Metadata joinedMetadata(const std::vector<JoinPart>& parts, Report& report) {
  const JoinPart& first = parts.front();
  Metadata joined = first.metadata;
  joined.chapters.clear();
  joined.tracks.clear();
  for (const TrackStats& track : first.trackStats) joined.tracks.push_back(editedTrack(track.decoded));
  for (size_t number = 0; number < parts.size(); ++number) {
    const JoinPart& part = parts[number];
    checkTracks(part, first);
    for (size_t i = 0; i < part.trackStats.size(); ++i) {
      const Track& own = part.trackStats[i].decoded;
      Track& track = joined.tracks[i];
      widenCoding(track, own);
      addTags(track.tags, own.tags, part, report);
      if (track.kind == TrackKind::kAudio) continue;
      track.timeBase = commonTimeBase(track.timeBase, own.timeBase).value_or(track.timeBase);
    }
    for (const Track& track : part.metadata.tracks) {
      if (track.kind == TrackKind::kAttachment && std::ranges::count(joined.tracks, track) == 0)
        joined.tracks.push_back(track);
    }
    addTags(joined.tags, part.metadata.tags, part, report);
    addTags(joined.videoTags, part.metadata.videoTags, part, report);
    addChapters(joined.chapters, parts, number);
  }
  return joined;
}

}  // namespace rdv
