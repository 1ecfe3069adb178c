#include "media/output/matroska_extras.h"

extern "C" {
#include <libavutil/base64.h>
}

#include <string>
#include <utility>

#include "core/strings.h"
#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv::matroska {
namespace {

constexpr std::string_view kSideDataTag = "RDV_SIDE_DATA";
constexpr std::string_view kDataTrackTag = "RDV_DATA_TRACK";
constexpr std::string_view kProfileTag = "RDV_VIDEO_PROFILE";
// The muxer drops the tag "creation_time" of a stream, so it travels under another name.
constexpr std::string_view kCreationTime = "creation_time";
constexpr std::string_view kCreationTimeTag = "RDV_CREATION_TIME";
// FFmpeg starts a block addition with its ID, here 1, in 8 big-endian bytes. The text after that marks it as ours.
constexpr std::string_view kBlockAdditionPrefix{"\0\0\0\0\0\0\0\1rdv\n", 12};

std::vector<uint8_t> toBytes(std::string_view text) { return {text.begin(), text.end()}; }
std::string toString(const std::vector<uint8_t>& bytes) { return {bytes.begin(), bytes.end()}; }

// Returns "NAME=BASE64" for each entry, separated by spaces.
std::string formatEntries(const SideData& entries) {
  std::string text;
  for (const auto& [name, bytes] : entries) {
    std::string coded(AV_BASE64_SIZE(bytes.size()), 0);
    av_base64_encode(coded.data(), static_cast<int>(coded.size()), bytes.data(), static_cast<int>(bytes.size()));
    coded.pop_back();
    text.append(text.empty() ? "" : " ").append(name).append("=").append(coded);
  }
  return text;
}

// Returns nothing unless all of the text has that form, so that a text with another meaning is kept as it is.
std::optional<SideData> parseEntries(std::string_view text) {
  SideData entries;
  for (const std::string_view entry : splitAt(text, ' ')) {
    const size_t equals = entry.find('=');
    if (equals == std::string_view::npos) return std::nullopt;
    const std::string coded(entry.substr(equals + 1));
    std::vector<uint8_t> bytes(coded.size() + 1);
    const int size = av_base64_decode(bytes.data(), coded.c_str(), static_cast<int>(bytes.size()));
    if (size < 0) return std::nullopt;
    bytes.resize(size);
    entries.emplace_back(entry.substr(0, equals), std::move(bytes));
  }
  return entries;
}

// Parses the tag of this name, and removes it if that succeeds.
std::optional<SideData> takeEntries(Tags& tags, std::string_view name) {
  const std::string* text = findValue(tags, name);
  std::optional<SideData> entries = text == nullptr ? std::nullopt : parseEntries(*text);
  if (entries) eraseValue(tags, name);
  return entries;
}

void rename(Tags& tags, std::string_view from, std::string_view to) {
  for (auto& [name, value] : tags) {
    if (name == from) name = to;
  }
}

void wrapStream(Tags& tags, const SideData& sideData) {
  rename(tags, kCreationTime, kCreationTimeTag);
  if (!sideData.empty()) setValue(tags, kSideDataTag, formatEntries(sideData));
}

// The tag overrides `sideData`, since it has the exact values and Matroska's own elements may have rounded them.
SideData unwrapStream(Tags& tags, SideData sideData) {
  rename(tags, kCreationTimeTag, kCreationTime);
  for (auto& [name, bytes] : takeEntries(tags, kSideDataTag).value_or(SideData())) {
    setValue(sideData, name, std::move(bytes));
  }
  return sideData;
}

// Kinds of track from a later version of the format count as data.
bool isData(TrackKind kind) { return kind == TrackKind::kData || kind > TrackKind::kAttachment; }

Track wrapDataTrack(const Track& track) {
  SideData description{{"codec", toBytes(track.codec)}, {"setup", track.setup}};
  for (const auto& [name, value] : track.parameters) description.emplace_back(name, toBytes(value));
  Track text{TrackKind::kSubtitle, "subrip", track.timeBase, {}, {}, track.tags};
  text.tags.emplace_back(kDataTrackTag, formatEntries(description));
  return text;
}

void unwrapDataTrack(Track& track) {
  const std::optional<SideData> description = takeEntries(track.tags, kDataTrackTag);
  if (!description) return;
  track = {.kind = TrackKind::kData, .timeBase = track.timeBase, .tags = std::move(track.tags)};
  for (const auto& [name, bytes] : *description) {
    if (name == "codec") {
      track.codec = toString(bytes);
    } else if (name == "setup") {
      track.setup = bytes;
    } else {
      track.parameters.emplace_back(name, toString(bytes));
    }
  }
}

}  // namespace

Metadata wrap(Metadata metadata) {
  for (Track& track : metadata.tracks) {
    if (isData(track.kind)) track = wrapDataTrack(track);
    wrapStream(track.tags, sideDataOf(track));
  }
  SideData withoutProfile = metadata.videoSideData;
  if (const std::vector<uint8_t>* profile = findValue(withoutProfile, side_data::kIccProfile)) {
    Tags tags{{"filename", "profile.icc"}, {"mimetype", "application/vnd.iccprofile"}};
    tags.emplace_back(kProfileTag, "1");
    metadata.tracks.push_back({.kind = TrackKind::kAttachment, .codec = "none", .setup = *profile, .tags = tags});
    eraseValue(withoutProfile, side_data::kIccProfile);
  }
  wrapStream(metadata.videoTags, withoutProfile);
  return metadata;
}

void unwrap(Metadata& metadata) {
  std::vector<Track>& tracks = metadata.tracks;
  metadata.videoSideData = unwrapStream(metadata.videoTags, std::move(metadata.videoSideData));
  if (!tracks.empty() && tracks.back().kind == TrackKind::kAttachment &&
      findValue(tracks.back().tags, kProfileTag) != nullptr) {
    setValue(metadata.videoSideData, side_data::kIccProfile, std::move(tracks.back().setup));
    tracks.pop_back();
  }
  for (Track& track : tracks) {
    setSideData(track, unwrapStream(track.tags, sideDataOf(track)));
    if (track.kind == TrackKind::kSubtitle) unwrapDataTrack(track);
  }
}

TrackPacket wrap(const TrackPacket& packet) {
  SideData entries{{"data", packet.data}};
  entries.insert(entries.end(), packet.sideData.begin(), packet.sideData.end());
  return {packet.track, packet.pts, packet.dts, packet.duration, true, false, toBytes(formatEntries(entries))};
}

void unwrap(TrackPacket& packet) {
  std::optional<SideData> entries = parseEntries(toString(packet.data));
  if (!entries) return;
  packet.data = std::move(entries->front().second);
  packet.sideData.assign(entries->begin() + 1, entries->end());
}

SideData wrap(const SideData& frameSideData) {
  return {{std::string(side_data::kBlockAdditional),
           toBytes(std::string(kBlockAdditionPrefix) + formatEntries(frameSideData))}};
}

void unwrap(SideData& packetSideData) {
  const std::vector<uint8_t>* addition = findValue(packetSideData, side_data::kBlockAdditional);
  const std::string text = addition == nullptr ? "" : toString(*addition);
  if (!text.starts_with(kBlockAdditionPrefix)) return;
  if (std::optional<SideData> entries = parseEntries(text.substr(kBlockAdditionPrefix.size())))
    packetSideData = *entries;
}

}  // namespace rdv::matroska
