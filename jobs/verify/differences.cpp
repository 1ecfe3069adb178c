#include "jobs/verify/differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <optional>

#include "core/strings.h"
#include "core/track/side_data_names.h"
#include "core/track/track_info.h"
#include "media/output/export_tags.h"
#include "media/pixel/appearance.h"
#include "media/tracks/track_coding.h"

namespace rdv {
namespace {

// Returns the name of an entry that only one of the lists has. With `mayAdd`, the copy may have more entries.
template <class List>
std::optional<std::string> firstDifference(List copy, List original, bool mayAdd) {
  std::ranges::sort(copy);
  std::ranges::sort(original);
  List rest;
  std::ranges::set_difference(original, copy, std::back_inserter(rest));
  if (!mayAdd) std::ranges::set_difference(copy, original, std::back_inserter(rest));
  return rest.empty() ? std::nullopt : std::optional(rest.front().first);
}

// Normalises tags for comparison. Containers differ in the case of names and in the precision of the creation time, and
// each adds tags that only say how it was written.
Tags comparable(Tags tags) {
  std::erase_if(tags, [](const auto& tag) { return describesCoding(tag.first, tag.second); });
  for (auto& [name, value] : tags) {
    constexpr std::string_view kNoFraction = ".000000Z";
    name = lowerCase(name);
    if (name == "creation_time" && value.ends_with(kNoFraction))
      value.replace(value.size() - kNoFraction.size(), kNoFraction.size(), "Z");
  }
  return tags;
}

void compareTags(const Tags& copy, const Tags& original, CompareMode mode, std::string_view owner, Differences& found) {
  if (const auto name = firstDifference(comparable(copy), comparable(original), mode == CompareMode::kExported)) {
    found.push_back({part::kTags, fmt::format("the tag \"{}\"{} differs from", *name, owner)});
  }
}

void compareSideData(SideData copy, SideData original, std::string_view owner, Differences& found) {
  // A recording without a loop count plays once.
  for (SideData* list : {&copy, &original}) {
    std::erase(*list, SideData::value_type(side_data::kLoopCount, side_data::bytesOf(uint32_t{1})));
  }
  if (const auto name = firstDifference(std::move(copy), std::move(original), false)) {
    found.push_back({part::kSideData, fmt::format("the side data \"{}\"{} differs from", *name, owner)});
  }
}

void compareDispositions(const std::string& copy, const std::string& original, CompareMode mode, std::string_view owner,
                         Differences& found) {
  // QuickTime makes the first track of each kind a default one.
  if (copy == original || (mode == CompareMode::kExported && original.empty())) return;
  found.push_back({part::kDispositions, fmt::format("the disposition{} differs from", owner)});
}

// Returns the video's disposition, or "default" if it has none. Most containers cannot say that their only video is not
// the default one, so the two must compare equal.
std::string videoDisposition(const Metadata& metadata) {
  const std::string* flags = findValue(metadata.videoParameters, parameter::kDisposition);
  return flags != nullptr && !flags->empty() ? *flags : "default";
}

// Returns the tags of the file and of the video. A container may state the start timecode for either of those or for a
// track of its own, and Matroska repeats the side data of stereo pictures in a tag.
std::pair<Tags, Tags> comparableTags(const Metadata& metadata) {
  std::pair tags(comparable(metadata.tags), comparable(metadata.videoTags));
  const auto track = std::ranges::find_if(metadata.tracks, isTimecode);
  const std::string* start = findValue(tags.first, "timecode");
  if (start == nullptr && track != metadata.tracks.end()) start = findValue(track->tags, "timecode");
  if (start != nullptr && findValue(tags.second, "timecode") == nullptr) tags.second.emplace_back("timecode", *start);
  if (start != nullptr && *start == *findValue(tags.second, "timecode")) eraseValue(tags.first, "timecode");
  if (findValue(metadata.videoSideData, side_data::kStereo3d) != nullptr) eraseValue(tags.second, "stereo_mode");
  return tags;
}

bool sameChapter(const Chapter& copy, const Chapter& original, Nanoseconds offset) {
  // No container has a chapter before time 0.
  const auto same = [&](int64_t own, int64_t wanted) {
    return std::abs(std::max<Nanoseconds>(toNanoseconds(own, copy.timeBase), 0) -
                    std::max<Nanoseconds>(toNanoseconds(wanted, original.timeBase) + offset, 0)) <= kTimeRounding;
  };
  return same(copy.start, original.start) && same(copy.end, std::max(original.start, original.end)) &&
         !firstDifference(comparable(copy.tags), comparable(original.tags), false);
}

}  // namespace

bool hasTags(const Metadata& metadata) {
  return !comparable(metadata.tags).empty() || !comparable(metadata.videoTags).empty() ||
         std::ranges::any_of(metadata.tracks, [](const Track& track) { return !comparable(track.tags).empty(); });
}

void compareMetadata(const Metadata& copy, const Metadata& original, CompareMode mode, Nanoseconds offset,
                     Differences& found) {
  const auto [tags, videoTags] = comparableTags(copy);
  const auto [wantedTags, wantedVideoTags] = comparableTags(original);
  compareTags(tags, wantedTags, mode, "", found);
  compareTags(videoTags, wantedVideoTags, mode, " of the video", found);
  compareSideData(copy.videoSideData, original.videoSideData, " of the video", found);
  compareDispositions(videoDisposition(copy), videoDisposition(original), mode, " of the video", found);
  const auto same = [&](const Chapter& own, const Chapter& wanted) {
    return own == wanted || sameChapter(own, wanted, offset);
  };
  if (!std::ranges::equal(sortedByStart(copy.chapters), sortedByStart(original.chapters), same)) {
    found.push_back({part::kChapters, "the chapters differ from"});
  }
  if (mode != CompareMode::kIdentical) return;
  Metadata timed = original;
  timed.wallClock = copy.wallClock;  // The copy has the time of the first selected frame.
  if (copy != timed) found.push_back({part::kTags, "the description differs from"});
}

void compareTracks(const Track& copy, const Track& original, CompareMode mode, const std::string& name,
                   Differences& found) {
  const std::string owner = " of " + name;
  Tags tags = copy.tags;
  Tags wanted = original.tags;
  if (original.kind == TrackKind::kAttachment) {
    if (copy.setup != original.setup) found.push_back({part::kTracks, name + " differs from"});
    // Matroska requires these tags on cover art and other containers lack them, so they count only if both have them.
    for (const char* needed : {"filename", "mimetype"}) {
      if (findValue(tags, needed) == nullptr) eraseValue(wanted, needed);
      if (findValue(wanted, needed) == nullptr) eraseValue(tags, needed);
    }
  } else {
    compareDispositions(parameterOf(copy, parameter::kDisposition), parameterOf(original, parameter::kDisposition),
                        mode, owner, found);
  }
  if (!sameChannelLayout(copy, original)) {
    found.push_back({part::kChannelLayouts, fmt::format("the channel layout{} differs from", owner)});
  }
  compareTags(tags, wanted, mode, owner, found);
  compareSideData(sideDataOf(copy), sideDataOf(original), owner, found);
}

void compareFrames(const Frame& copy, const Frame& original, CompareMode mode, Differences& found) {
  if (mode == CompareMode::kIdentical ? *copy.video != *original.video
                                      : Appearance::of(*copy.video) != Appearance::of(*original.video)) {
    found.push_back({part::kAppearance, "the colours, pixel aspect, rotation or field order differ from"});
  }
  if (copy.extras.hasSameSideData(original.extras)) return;
  const auto listOf = [](const Frame& frame) { return frame.extras.sideData ? *frame.extras.sideData : SideData(); };
  compareSideData(listOf(copy), listOf(original), "", found);
}

}  // namespace rdv
