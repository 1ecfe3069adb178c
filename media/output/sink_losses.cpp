#include "media/output/sink_losses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/track/side_data_names.h"
#include "media/ffmpeg/av.h"
#include "media/output/export_tags.h"
#include "media/output/sink_kinds.h"
#include "media/pixel/appearance.h"

namespace rdv {
namespace {

using enum SinkKind;

// Returns whether players will find the video stream's side data of this name in the export.
bool keepsSideData(SinkKind kind, std::string_view name) {
  if (name == side_data::kLoopCount) return true;  // A kind without a loop count does not loop at all.
  if (name == side_data::kCropping)
    return isForSharing(kind) || ((kind == kMkv || kind == kMov) && av::kStoresCropping);
  if (name == side_data::kIccProfile && (kind == kMov || kind == kPng || kind == kApng)) return true;
  return kind == kMkv || (isForSharing(kind) && isKeptForSharing(name));
}

}  // namespace

bool isKeptForSharing(std::string_view name) {
  return name == side_data::kLoopCount || name == side_data::kMasteringDisplay ||
         name == side_data::kContentLightLevel || name == side_data::kStereo3d || name == "spherical";
}

bool keepsFrameSideData(SinkKind kind, std::string_view name) {
  return kind == kMkv || (kind == kPng && name == side_data::kIccProfile);
}

std::string lostSideDataText(std::string_view name) {
  return fmt::format("does not keep the side data \"{}\"; .mkv does", name);
}

std::vector<std::string> listLosses(const SinkSettings& settings) {
  const SinkTraits& traits = traitsOf(settings.kind);
  const Appearance actual = Appearance::of(settings.video);
  // A property is lost only if it differs from what a player assumes when the file states nothing.
  const Appearance assumed = Appearance::of({.format = settings.video.format});
  std::vector<std::string> lines;
  const auto reportIfLost = [&](bool present, bool kept, std::string_view what) {
    if (present && !kept) lines.push_back(fmt::format(".{} does not keep the {}", traits.extension, what));
  };
  reportIfLost(actual.colour.primaries != assumed.colour.primaries ||
                   actual.colour.transfer != assumed.colour.transfer || actual.colour.matrix != assumed.colour.matrix,
               traits.colour, "colour description");
  reportIfLost(
      actual.colour.range != assumed.colour.range, traits.range,
      actual.colour.range == ColourRange::kFull ? "mark of full-range colour" : "mark of limited-range colour");
  reportIfLost(actual.colour.chromaSiting != assumed.colour.chromaSiting, traits.range, "chroma siting");
  reportIfLost(actual.displayMatrix.has_value(), traits.rotation,
               settings.kind == kMkv ? "rotation where players see it" : "rotation");
  reportIfLost(actual.pixelAspect != assumed.pixelAspect, traits.aspect, "pixel aspect");
  reportIfLost(actual.fieldOrder != assumed.fieldOrder, traits.fields, "order of interlaced fields");
  reportIfLost(!settings.metadata.chapters.empty(), traits.chapters, "chapters");
  for (const auto& [name, bytes] : settings.metadata.videoSideData) {
    if (keepsSideData(settings.kind, name)) continue;
    // The crop is the only side data that Matroska can lose.
    lines.push_back(settings.kind == kMkv ? ".mkv does not keep the edges to crop where players see them"
                                          : fmt::format(".{} {}", traits.extension, lostSideDataText(name)));
  }
  Metadata tagged{settings.metadata.tags, settings.metadata.videoTags};
  for (const Track& track : settings.metadata.tracks) tagged.tracks.push_back({.tags = track.tags});
  const std::vector<std::string> tags = filterTags(settings.kind, tagged);
  // A kind that holds only pictures is not expected to keep tags, so it gets no warning.
  reportIfLost(!tags.empty(), !traits.tracks, fmt::format("tags {}; .mkv does", fmt::join(tags, ", ")));
  return lines;
}

}  // namespace rdv
