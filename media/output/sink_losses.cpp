#include "media/output/sink_losses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "media/ffmpeg/side_data_names.h"
#include "media/output/export_tags.h"
#include "media/output/sink_kinds.h"
#include "media/pixel/appearance.h"

namespace rdv {
namespace {

using enum SinkKind;

// Whether players find the stream's side data of this name in the export.
bool keepsSideData(SinkKind kind, std::string_view name) {
  if (name == side_data::kLoopCount) return true;  // a kind that has no such count does not loop
  if (name == side_data::kCropping)
    return isForSharing(kind) || ((kind == kMkv || kind == kMov) && av::kStoresCropping);
  if (name == side_data::kIccProfile && (kind == kMov || kind == kPng || kind == kApng)) return true;
  return kind == kMkv || (isForSharing(kind) && isShared(name));
}

}  // namespace

bool isShared(std::string_view name) {
  return name == side_data::kLoopCount || name == side_data::kMasteringDisplay ||
         name == side_data::kContentLightLevel || name == side_data::kStereo3d || name == "spherical";
}

bool keepsFrameSideData(SinkKind kind, std::string_view name) {
  return kind == kMkv || (kind == kPng && name == side_data::kIccProfile);
}

std::string lostSideDataText(std::string_view name) {
  return fmt::format("does not keep the side data \"{}\"; .mkv does", name);
}

std::vector<std::string> lossesOf(const SinkSettings& settings) {
  const SinkTraits& traits = traitsOf(settings.kind);
  const Appearance own = Appearance::of(settings.video);
  const Appearance assumed = Appearance::of({.format = settings.video.format});
  std::vector<std::string> lines;
  const auto note = [&](bool present, bool kept, std::string_view what) {
    if (present && !kept) lines.push_back(fmt::format(".{} does not keep the {}", traits.extension, what));
  };
  note(own.colour.primaries != assumed.colour.primaries || own.colour.transfer != assumed.colour.transfer ||
           own.colour.matrix != assumed.colour.matrix,
       traits.colour, "colour description");
  note(own.colour.range != assumed.colour.range, traits.range,
       own.colour.range == ColourRange::kFull ? "mark of full-range colour" : "mark of limited-range colour");
  note(own.colour.chromaSiting != assumed.colour.chromaSiting, traits.range, "chroma siting");
  note(own.displayMatrix.has_value(), traits.rotation,
       settings.kind == kMkv ? "rotation where players see it" : "rotation");
  note(own.pixelAspect != assumed.pixelAspect, traits.aspect, "pixel aspect");
  note(own.fieldOrder != assumed.fieldOrder, traits.fields, "order of interlaced fields");
  note(!settings.metadata.chapters.empty(), traits.chapters, "chapters");
  for (const auto& [name, bytes] : settings.metadata.videoSideData) {
    if (keepsSideData(settings.kind, name)) continue;
    lines.push_back(settings.kind == kMkv ? ".mkv does not keep the edges to crop where players see them"
                                          : fmt::format(".{} {}", traits.extension, lostSideDataText(name)));
  }
  Metadata tagged{settings.metadata.tags, settings.metadata.videoTags};
  for (const Track& track : settings.metadata.tracks) tagged.tracks.push_back({.tags = track.tags});
  const std::vector<std::string> tags = filterTags(settings.kind, tagged);
  // Nobody expects tags of a kind that holds nothing but pictures.
  note(!tags.empty(), !traits.tracks, fmt::format("tags {}; .mkv does", fmt::join(tags, ", ")));
  return lines;
}

}  // namespace rdv
