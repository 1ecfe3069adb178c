#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

// The names of docs/format/side-data.md on which the code acts.
namespace rdv::side_data {

inline constexpr std::string_view kBlockAdditional = "block_additional";
inline constexpr std::string_view kContentLightLevel = "content_light_level";
inline constexpr std::string_view kCropping = "frame_cropping";
inline constexpr std::string_view kDisplayMatrix = "display_matrix";
inline constexpr std::string_view kFieldOrder = "field_order";
inline constexpr std::string_view kIccProfile = "icc_profile";
inline constexpr std::string_view kLoopCount = "loop_count";
inline constexpr std::string_view kMasteringDisplay = "mastering_display";
inline constexpr std::string_view kNewSetup = "new_setup";
inline constexpr std::string_view kPalette = "palette";
inline constexpr std::string_view kSkipSamples = "skip_samples";
inline constexpr std::string_view kStereo3d = "stereo3d";
inline constexpr std::string_view kTags = "tags";

// Converts between a value of fixed size and its bytes. Bytes that are missing count as 0.
template <class Value>
Value valueOf(const std::vector<uint8_t>& bytes) {
  Value value{};
  if (!bytes.empty()) std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

template <class Value>
std::vector<uint8_t> bytesOf(const Value& value) {
  std::vector<uint8_t> bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

}  // namespace rdv::side_data

// The names of the parameters of tracks and of the video stream on which the code acts.
namespace rdv::parameter {

inline constexpr std::string_view kChannelLayout = "channel_layout";
inline constexpr std::string_view kCodecTag = "codec_tag";
inline constexpr std::string_view kDisposition = "disposition";
// Of an audio track that was cut or joined: its times are exact, and it may hide samples anywhere.
inline constexpr std::string_view kEdited = "edited";
// Of the video: the container's own word for an order of fields.
inline constexpr std::string_view kFieldOrder = "field_order";
// Of the video: the recording was cut out of a longer one, whose times it keeps.
inline constexpr std::string_view kPart = "part";
inline constexpr std::string_view kSampleRate = "sample_rate";
// Followed by a name, it is side data of the track.
inline constexpr std::string_view kSideDataPrefix = "side_data:";

}  // namespace rdv::parameter
