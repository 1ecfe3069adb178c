#include "media/output/export_tags.h"

#include <algorithm>
#include <array>

#include "core/strings.h"

namespace rdv {
namespace {

using enum SinkKind;
using Names = std::initializer_list<std::string_view>;

bool isAmong(std::string_view name, Names names) { return std::ranges::count(names, lowerCase(name)) > 0; }

bool revealsLocation(std::string_view name) {
  const std::string lower = lowerCase(name);
  return std::ranges::any_of(Names{"location", "gps", "xyz", "latitude", "longitude"},
                             [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

// Returns whether the container can store this tag, which belongs to a stream or else to the whole file.
bool canStoreTag(SinkKind kind, bool isStreamTag, std::string_view name) {
  if (isQuickTime(kind)) {
    return !isStreamTag || isAmong(name, {"language", "handler_name", "timecode", "creation_time"}) ||
           (kind == kMp4 && name == "title");
  }
  if (kind != kAvi) return traitsOf(kind).tracks;
  return isStreamTag ? isAmong(name, {"title"})
                     : isAmong(name, {"title", "artist", "comment", "copyright", "date", "genre", "language", "album",
                                      "track"});
}

}  // namespace

bool describesCoding(std::string_view name, std::string_view value) {
  const std::string lower = lowerCase(name);
  if (lower == "language") return value == "und";
  if (lower == "handler_name") return value.ends_with("Handler");  // Muxers invent names like "VideoHandler".
  return isAmong(name, {"alpha_mode", "encoder", "software", "minor_version", "compatible_brands", "major_brand",
                        "vendor_id"}) ||
         std::ranges::any_of(Names{"bps", "duration", "number_of_", "_statistics"}, [&](std::string_view start) {
           // The names with an underscore are prefixes. The others match whole, or with the language that Matroska's
           // tools may add, as in "BPS-eng".
           return lower.starts_with(start) &&
                  (start.find('_') != std::string_view::npos || lower == start || lower[start.size()] == '-');
         });
}

bool isQuickTimeTag(std::string_view name) {
  return isAmong(name, {"title", "artist", "album", "date", "comment", "genre", "copyright", "make", "model",
                        "location", "creation_time"});
}

std::vector<std::string> filterTags(SinkKind kind, Metadata& metadata) {
  std::vector<std::string> lost;
  const auto filter = [&](Tags& tags, bool isStreamTag) {
    std::erase_if(tags, [&](const auto& tag) {
      if (describesCoding(tag.first, tag.second) || (isForSharing(kind) && revealsLocation(tag.first))) return true;
      if (canStoreTag(kind, isStreamTag, tag.first)) return false;
      if (std::ranges::count(lost, tag.first) == 0) lost.push_back(tag.first);
      return true;
    });
  };
  filter(metadata.tags, false);
  filter(metadata.videoTags, true);
  for (Track& track : metadata.tracks) filter(track.tags, true);
  for (Chapter& chapter : metadata.chapters) {
    if (isForSharing(kind)) std::erase_if(chapter.tags, [](const auto& tag) { return revealsLocation(tag.first); });
  }
  return lost;
}

}  // namespace rdv
