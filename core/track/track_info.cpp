#include "core/track/track_info.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/track/side_data_names.h"

namespace rdv {

std::string parameterOf(const Track& track, std::string_view name) {
  const std::string* value = findValue(track.parameters, name);
  return value == nullptr ? "" : *value;
}

int64_t numberParameterOf(const Track& track, std::string_view name) {
  const std::string text = parameterOf(track, name);
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::max<int64_t>(number, 0);
}

int sampleRateOf(const Track& track) {
  return static_cast<int>(std::min<int64_t>(numberParameterOf(track, parameter::kSampleRate), INT32_MAX));
}

SideData sideDataOf(const Track& track) {
  SideData sideData;
  for (const auto& [name, value] : track.parameters) {
    if (!name.starts_with(parameter::kSideDataPrefix)) continue;
    sideData.emplace_back(name.substr(parameter::kSideDataPrefix.size()),
                          std::vector<uint8_t>(value.begin(), value.end()));
  }
  return sideData;
}

void setSideData(Track& track, const SideData& sideData) {
  std::erase_if(track.parameters,
                [](const auto& entry) { return entry.first.starts_with(parameter::kSideDataPrefix); });
  for (const auto& [name, bytes] : sideData) {
    track.parameters.emplace_back(std::string(parameter::kSideDataPrefix) + name,
                                  std::string(bytes.begin(), bytes.end()));
  }
}

bool hasAudio(const Metadata& metadata) {
  return std::ranges::count(metadata.tracks, TrackKind::kAudio, &Track::kind) > 0;
}

bool isEdited(const Track& track) { return parameterOf(track, parameter::kEdited) == "1"; }

Track withMetadataFrom(Track coded, const Track& original) {
  coded.tags = original.tags;
  for (const auto& [name, value] : original.parameters) {
    if (name == parameter::kDisposition || name == "frame_rate") setValue(coded.parameters, name, value);
  }
  setSideData(coded, sideDataOf(original));
  return coded;
}

bool isTimecode(const Track& track) {
  return track.kind == TrackKind::kData && parameterOf(track, parameter::kCodecTag) == "tmcd";
}

std::string_view kindName(TrackKind kind) {
  switch (kind) {
    case TrackKind::kAudio:
      return "audio";
    case TrackKind::kSubtitle:
      return "subtitles";
    case TrackKind::kVideo:
      return "video";
    case TrackKind::kAttachment:
      return "attachment";
    default:
      return "data";
  }
}

std::string trackName(const Track& track, size_t index) {
  std::string detail = track.codec == "none" ? parameterOf(track, parameter::kCodecTag) : track.codec;
  if (isTimecode(track)) detail = "timecode";
  const std::string* file = findValue(track.tags, "filename");
  if (track.kind == TrackKind::kAttachment && file != nullptr) detail = *file;
  return fmt::format("track {} ({}{}{})", index + 1, kindName(track.kind), detail.empty() ? "" : ", ", detail);
}

std::optional<Nanoseconds> timeOf(const TrackPacket& packet, Rational timeBase) {
  const std::optional<int64_t> ticks = packet.pts ? packet.pts : packet.dts;
  return ticks ? std::optional(toNanoseconds(*ticks, timeBase)) : std::nullopt;
}

}  // namespace rdv
