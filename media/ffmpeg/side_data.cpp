#include "media/ffmpeg/side_data.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "core/track/side_data_names.h"

namespace rdv {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr int kNoType = -1;

// Maps one of rdv's names to FFmpeg's types. FFmpeg numbers the side data of packets and streams apart from that of
// frames.
struct NamedType {
  std::string_view name;
  int packetType = kNoType;
  int frameType = kNoType;
  bool describesStream = false;
  // The data is a C structure to which newer versions of FFmpeg append fields. It is stored without its trailing zeros,
  // and padded with zeros when it is handed back.
  bool extensible = false;
};

// Types that are not listed are stored under a name that is made from FFmpeg's description of them.
constexpr auto kNamedTypes = std::to_array<NamedType>({
  {side_data::kSkipSamples, AV_PKT_DATA_SKIP_SAMPLES}, {side_data::kNewSetup, AV_PKT_DATA_NEW_EXTRADATA},
      {"parameter_change", AV_PKT_DATA_PARAM_CHANGE}, {"subtitle_position", AV_PKT_DATA_SUBTITLE_POSITION},
      {"webvtt_identifier", AV_PKT_DATA_WEBVTT_IDENTIFIER}, {"webvtt_settings", AV_PKT_DATA_WEBVTT_SETTINGS},
      {side_data::kBlockAdditional, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL}, {side_data::kPalette, AV_PKT_DATA_PALETTE},
      {side_data::kTags, AV_PKT_DATA_STRINGS_METADATA},
      {side_data::kDisplayMatrix, AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
      {side_data::kIccProfile, AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE, true},
      {side_data::kMasteringDisplay, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
       true, true},
      {side_data::kContentLightLevel, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, true, true},
      {side_data::kStereo3d, AV_PKT_DATA_STEREO3D, AV_FRAME_DATA_STEREO3D, true, true},
      {"spherical", AV_PKT_DATA_SPHERICAL, AV_FRAME_DATA_SPHERICAL, true, true},
      {"dolby_vision_configuration", AV_PKT_DATA_DOVI_CONF, kNoType, true, true},
      {"active_format", AV_PKT_DATA_AFD, AV_FRAME_DATA_AFD, true}, {"pan_scan", kNoType, AV_FRAME_DATA_PANSCAN, true},
      {"closed_captions", AV_PKT_DATA_A53_CC, AV_FRAME_DATA_A53_CC},
      {"hdr10_plus", AV_PKT_DATA_DYNAMIC_HDR10_PLUS, AV_FRAME_DATA_DYNAMIC_HDR_PLUS},
      {"smpte_timecode", AV_PKT_DATA_S12M_TIMECODE, AV_FRAME_DATA_S12M_TIMECODE},
      {"user_data", kNoType, AV_FRAME_DATA_SEI_UNREGISTERED},
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
      {side_data::kCropping, AV_PKT_DATA_FRAME_CROPPING, kNoType, true},
#endif
});

// This is more than any of the extensible structures takes.
constexpr size_t kPaddedStructureBytes = 256;

std::string nameFromDescription(const char* description) {
  std::string name = description == nullptr ? "unknown" : description;
  std::ranges::transform(name, name.begin(),
                         [](unsigned char c) { return std::isalnum(c) != 0 ? std::tolower(c) : '_'; });
  return name;
}

// Looks `type` up in the given column of kNamedTypes, and appends the bytes under the name that it finds.
void append(SideData& list, int NamedType::*column, int type, const char* description, Bytes bytes) {
  const auto* known = std::ranges::find(kNamedTypes, type, column);
  const bool listed = known != kNamedTypes.end();
  while (listed && known->extensible && bytes.size() > 1 && bytes.back() == 0) bytes = bytes.first(bytes.size() - 1);
  list.emplace_back(listed ? std::string(known->name) : nameFromDescription(description),
                    std::vector(bytes.begin(), bytes.end()));
}

SideData convertEntries(std::span<const AVPacketSideData> entries) {
  constexpr std::array kEncodingDetails{AV_PKT_DATA_CPB_PROPERTIES, AV_PKT_DATA_QUALITY_STATS,
                                        AV_PKT_DATA_MPEGTS_STREAM_ID, AV_PKT_DATA_H263_MB_INFO};
  SideData list;
  for (const AVPacketSideData& entry : entries) {
    if (std::ranges::count(kEncodingDetails, entry.type) > 0) continue;
    append(list, &NamedType::packetType, entry.type, av_packet_side_data_name(entry.type), {entry.data, entry.size});
  }
  return list;
}

// Returns whether the entry only says how the source was compressed.
bool isEncodingDetail(const AVFrameSideData& entry) {
  const Bytes bytes(entry.data, entry.size);
  // The MPEG-2 decoder gives every frame a pan-and-scan rectangle, which is usually all zeros.
  if (entry.type == AV_FRAME_DATA_PANSCAN) return std::ranges::count(bytes, 0) == std::ssize(bytes);
  constexpr size_t kUuidBytes = 16;
  if (entry.type != AV_FRAME_DATA_SEI_UNREGISTERED || bytes.size() < kUuidBytes) return false;
  // x264 and x265 list their settings in an SEI message of user data, after its UUID.
  const std::string_view text(reinterpret_cast<const char*>(entry.data) + kUuidBytes, entry.size - kUuidBytes);
  return text.starts_with("x264 - core") || text.starts_with("x265 (build");
}

// Calls `allocate` with the packet type and size of each entry that has such a type, and fills what it returns.
template <class Allocate>
void copyEntries(const SideData& sideData, const Allocate& allocate) {
  for (const auto& [name, bytes] : sideData) {
    NamedType type;
    if (const auto* known = std::ranges::find(kNamedTypes, name, &NamedType::name); known != kNamedTypes.end())
      type = *known;
    for (int other = 0; type.name.empty() && other < AV_PKT_DATA_NB; ++other) {
      if (name == nameFromDescription(av_packet_side_data_name(static_cast<AVPacketSideDataType>(other))))
        type = {name, other};
    }
    if (type.packetType == kNoType || bytes.empty()) continue;
    const size_t size = std::max(bytes.size(), type.extensible ? kPaddedStructureBytes : 0);
    uint8_t* data = av::checkAllocated(allocate(static_cast<AVPacketSideDataType>(type.packetType), size));
    std::fill(std::ranges::copy(bytes, data).out, data + size, 0);
  }
}

}  // namespace

SideData sideDataOf(const AVStream& stream) { return convertEntries(av::sideDataEntries(stream)); }

SideData sideDataOf(const AVPacket& packet) {
  return convertEntries({packet.side_data, static_cast<size_t>(packet.side_data_elems)});
}

SideData sideDataOf(const AVFrame& frame) {
  SideData list;
  for (const AVFrameSideData* entry : std::span(frame.side_data, frame.nb_side_data)) {
    if (isEncodingDetail(*entry)) continue;
    append(list, &NamedType::frameType, entry->type, av_frame_side_data_name(entry->type), {entry->data, entry->size});
  }
  // Tags are stored as pairs of zero-terminated strings, as in AV_PKT_DATA_STRINGS_METADATA.
  std::vector<uint8_t> tags;
  for (const auto& [name, value] : av::tagsOf(frame.metadata)) {
    for (const std::string& text : {name, value}) tags.insert(tags.end(), text.c_str(), text.c_str() + text.size() + 1);
  }
  if (!tags.empty()) list.emplace_back(side_data::kTags, std::move(tags));
  return list;
}

void addSideData(AVStream& stream, const SideData& sideData) {
  // A muxer reads a structure without checking its size, and the bytes come from an untrusted file. Only entries that
  // are padded here, or whose size is checked, may reach it. The Dolby Vision configuration is dropped because it
  // describes the source's codec.
  SideData safe = sideData;
  std::erase_if(safe, [](const auto& entry) {
    const auto* known = std::ranges::find(kNamedTypes, entry.first, &NamedType::name);
    if (known == kNamedTypes.end()) return true;
    if (entry.first == side_data::kDisplayMatrix) return entry.second.size() != sizeof(av::DisplayMatrix);
    return !known->describesStream || known->packetType == AV_PKT_DATA_DOVI_CONF;
  });
  copyEntries(safe, [&](AVPacketSideDataType type, size_t size) { return av::newSideData(stream, type, size); });
}

void addSideData(AVPacket& packet, const SideData& sideData) {
  copyEntries(sideData,
              [&](AVPacketSideDataType type, size_t size) { return av_packet_new_side_data(&packet, type, size); });
}

void addSideData(AVFrame& frame, const SideData& sideData) {
  const std::vector<uint8_t>* profile = findValue(sideData, side_data::kIccProfile);
  if (profile == nullptr || profile->empty()) return;
  std::ranges::copy(
      *profile, av::checkAllocated(av_frame_new_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE, profile->size()))->data);
}

bool describesStream(std::string_view name) {
  const auto* known = std::ranges::find(kNamedTypes, name, &NamedType::name);
  return known != kNamedTypes.end() && known->describesStream;
}

}  // namespace rdv
