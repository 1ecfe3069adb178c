// The names of the side data and stream parameters that rdv interprets, rather than only carries along.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

// docs/format/side-data.md describes the content of each.
namespace rdv::side_data {

inline constexpr std::string_view kBlockAdditional = "block_additional";
inline constexpr std::string_view kContentLightLevel = "content_light_level";
inline constexpr std::string_view kCropping = "frame_cropping";
inline constexpr std::string_view kDisplayMatrix = "display_matrix";
inline constexpr std::string_view kFieldOrder = "field_order";
inline constexpr std::string_view kIccProfile = "icc_profile";
inline constexpr std::string_view kLoopCount = "loop_count";
inline constexpr std::string_view kMarks = "marks";
inline constexpr std::string_view kMasteringDisplay = "mastering_display";
inline constexpr std::string_view kNewSetup = "new_setup";
inline constexpr std::string_view kPalette = "palette";
inline constexpr std::string_view kSkipSamples = "skip_samples";
inline constexpr std::string_view kStereo3d = "stereo3d";
inline constexpr std::string_view kTags = "tags";

// These convert between a value of fixed size and its bytes. Bytes that are missing count as 0.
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

// These are keys in the parameters of a track or of the video stream.
namespace rdv::parameter {

inline constexpr std::string_view kChannelLayout = "channel_layout";
inline constexpr std::string_view kCodecTag = "codec_tag";
inline constexpr std::string_view kDisposition = "disposition";
// Marks an audio track that was cut or joined. Its times are exact, and it may skip samples in any packet.
inline constexpr std::string_view kEdited = "edited";
// Holds FFmpeg's name for the field order that the video's container stated, such as "tb".
inline constexpr std::string_view kFieldOrder = "field_order";
// Holds how many samples of priming an audio encoder has put before the sound.
inline constexpr std::string_view kInitialPadding = "initial_padding";
// Marks a video that was cut out of a longer recording and still has that recording's timestamps.
inline constexpr std::string_view kPart = "part";
inline constexpr std::string_view kSampleRate = "sample_rate";
// A key that is this prefix and a name holds side data of the track.
inline constexpr std::string_view kSideDataPrefix = "side_data:";

}  // namespace rdv::parameter
