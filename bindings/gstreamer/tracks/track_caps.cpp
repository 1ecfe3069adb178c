#include "bindings/gstreamer/tracks/track_caps.h"

#include <gst/audio/audio.h>
#include <gst/pbutils/pbutils.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <string>
#include <string_view>

#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv::gst {
namespace {

using Bytes = std::span<const uint8_t>;

struct Speakers {
  int channels = 0;
  uint64_t mask = 0;  // of GstAudioChannelPosition; 0 if the positions are not known
};

// FFmpeg's layouts have their channels in the order of these bits, as GStreamer requires.
Speakers speakersOf(const Track& track) {
  constexpr auto kLayouts =
      std::to_array<std::pair<std::string_view, uint64_t>>({{"stereo", 0x3},       {"downmix", 0x3},
                                                            {"2.1", 0xb},          {"3.0", 0x7},
                                                            {"3.0(back)", 0x103},  {"3.1", 0xf},
                                                            {"4.0", 0x107},        {"quad", 0x33},
                                                            {"quad(side)", 0xc03}, {"4.1", 0x10f},
                                                            {"5.0", 0x37},         {"5.0(side)", 0xc07},
                                                            {"5.1", 0x3f},         {"5.1(side)", 0xc0f},
                                                            {"6.0", 0xd07},        {"hexagonal", 0x137},
                                                            {"6.1", 0xd0f},        {"6.1(back)", 0x13f},
                                                            {"7.0", 0xc37},        {"7.1", 0xc3f},
                                                            {"7.1(wide)", 0xff},   {"7.1(wide-side)", 0xccf},
                                                            {"octagonal", 0xd37}});
  constexpr int kMaxChannels = 64;
  const std::string name = parameterOf(track, parameter::kChannelLayout);
  if (name == "mono") return {1, 0};
  for (const auto& [known, mask] : kLayouts) {
    if (name == known) return {std::popcount(mask), mask};
  }
  // Any other layout is written as "3 channels", with or without their names.
  int channels = 0;
  const char* rest = std::from_chars(name.data(), name.data() + name.size(), channels).ptr;
  if (*rest != ' ' || channels < 1 || channels > kMaxChannels) return {};
  return {channels, channels == 2 ? uint64_t{0x3} : 0};
}

// FFmpeg's "pcm_s16le" is GStreamer's "S16LE", and so on.
GstAudioFormat rawFormatOf(const Track& track) {
  constexpr std::string_view kPrefix = "pcm_";
  if (!track.codec.starts_with(kPrefix)) return GST_AUDIO_FORMAT_UNKNOWN;
  return gst_audio_format_from_string(own(g_ascii_strup(track.codec.c_str() + kPrefix.size(), -1)).get());
}

// These are the codecs whose caps are fixed, apart from the rate, the channels and the setup as "codec_data".
const char* findPlainCaps(const Track& track) {
  constexpr auto kCaps = std::to_array<std::pair<std::string_view, const char*>>({
      {"mp2", "audio/mpeg, mpegversion=1, layer=2"},
      {"mp3", "audio/mpeg, mpegversion=1, layer=3"},
      {"ac3", "audio/x-ac3, framed=true"},
      {"eac3", "audio/x-eac3, framed=true"},
      {"alac", "audio/x-alac"},
      {"pcm_alaw", "audio/x-alaw"},
      {"pcm_mulaw", "audio/x-mulaw"},
      {"subrip", "text/x-raw, format=utf8"},
      {"text", "text/x-raw, format=utf8"},
      {"webvtt", "text/x-raw, format=utf8"},
      {"mov_text", "text/x-raw, format=utf8"},
      {"ass", "application/x-ass"},
  });
  if (track.codec == "aac") {
    return track.setup.empty() ? "audio/mpeg, mpegversion=4, stream-format=adts"
                               : "audio/mpeg, mpegversion=4, stream-format=raw, framed=true";
  }
  const auto* found = std::ranges::find_if(kCaps, [&](const auto& entry) { return entry.first == track.codec; });
  return found == kCaps.end() ? nullptr : found->second;
}

TrackCaps withHeaders(const char* description, const std::vector<Bytes>& headers) {
  TrackCaps result{own(gst_caps_from_string(description))};
  GValue array = G_VALUE_INIT;
  gst_value_array_init(&array, 0);
  for (const Bytes bytes : headers) {
    GstBuffer* header = result.headers.emplace_back(toBuffer(bytes)).get();
    GST_BUFFER_FLAG_SET(header, GST_BUFFER_FLAG_HEADER);
    GValue value = G_VALUE_INIT;
    gst_value_set_buffer(g_value_init(&value, GST_TYPE_BUFFER), header);
    gst_value_array_append_and_take_value(&array, &value);
  }
  gst_structure_take_value(gst_caps_get_structure(result.caps.get(), 0), "streamheader", &array);
  return result;
}

// The setup is a bare STREAMINFO block. After a cut or a join only its rate, channels and depth still hold, so the new
// one allows blocks of any size, and leaves the length and the hash unknown.
TrackCaps flacCaps(Bytes setup) {
  constexpr uint8_t kInfoBytes = 34;
  constexpr size_t kFormatOffset = 10;
  constexpr uint8_t kLastBlock = 0x80;
  constexpr std::array<uint8_t, 4> kMarker{'f', 'L', 'a', 'C'};
  if (setup.size() != kInfoBytes) return {};
  std::array<uint8_t, 4 + kInfoBytes> block{kLastBlock, 0, 0, kInfoBytes, 0, 16, 0xff, 0xff};
  std::ranges::copy(setup.subspan(kFormatOffset, 4), block.begin() + 4 + kFormatOffset);
  block[4 + kFormatOffset + 3] &= 0xf0;  // The length starts in the middle of this byte.
  return withHeaders("audio/x-flac", {kMarker, block});
}

// The setup has three headers in Xiph's lacing: the number 2, and then two lengths as sums of bytes.
TrackCaps vorbisCaps(Bytes setup) {
  if (setup.empty() || setup[0] != 2) return {};
  size_t at = 1;
  std::array<size_t, 2> lengths{};
  for (size_t& length : lengths) {
    do {
      if (at == setup.size()) return {};
      length += setup[at];
    } while (setup[at++] == UINT8_MAX);
  }
  const Bytes rest = setup.subspan(at);
  if (lengths[0] == 0 || lengths[1] == 0 || lengths[0] + lengths[1] >= rest.size()) return {};
  return withHeaders("audio/x-vorbis", {rest.first(lengths[0]), rest.subspan(lengths[0], lengths[1]),
                                        rest.subspan(lengths[0] + lengths[1])});
}

TrackCaps codecCaps(const Track& track) {
  if (track.codec == "flac") return flacCaps(track.setup);
  if (track.codec == "vorbis") return vorbisCaps(track.setup);
  if (track.codec == "opus" && !track.setup.empty()) {
    return {own(gst_codec_utils_opus_create_caps_from_header(toBuffer(track.setup).get(), nullptr))};
  }
  if (const GstAudioFormat format = rawFormatOf(track); format != GST_AUDIO_FORMAT_UNKNOWN) {
    return {own(gst_caps_new_simple("audio/x-raw", "format", G_TYPE_STRING, gst_audio_format_to_string(format),
                                    "layout", G_TYPE_STRING, "interleaved", nullptr))};
  }
  const char* description = findPlainCaps(track);
  if (description == nullptr) return {};
  auto caps = own(gst_caps_from_string(description));
  if (!track.setup.empty() && !std::string_view(description).starts_with("text/")) {
    gst_caps_set_simple(caps.get(), "codec_data", GST_TYPE_BUFFER, toBuffer(track.setup).get(), nullptr);
  }
  return {std::move(caps)};
}

}  // namespace

Owned<GstBuffer> toBuffer(std::span<const uint8_t> bytes) {
  return own(gst_buffer_new_memdup(bytes.data(), bytes.size()));
}

size_t pcmFrameBytes(const Track& track) {
  if (track.codec == "pcm_alaw" || track.codec == "pcm_mulaw") return speakersOf(track).channels;
  const GstAudioFormat format = rawFormatOf(track);
  if (format == GST_AUDIO_FORMAT_UNKNOWN) return 0;
  return gst_audio_format_get_info(format)->width / 8 * speakersOf(track).channels;
}

TrackCaps toTrackCaps(const Track& track) {
  const bool isSound = track.kind == TrackKind::kAudio;
  if (!isSound && track.kind != TrackKind::kSubtitle) return {};
  TrackCaps result = codecCaps(track);
  if (!result.caps) return {};
  GstStructure* fields = gst_caps_get_structure(result.caps.get(), 0);
  if (isSound != std::string_view(gst_structure_get_name(fields)).starts_with("audio/")) return {};
  if (!isSound) return result;

  const Speakers speakers = speakersOf(track);
  const bool isRaw = gst_structure_has_name(fields, "audio/x-raw") != FALSE;
  if (sampleRateOf(track) == 0 || (isRaw && speakers.channels == 0)) return {};
  gst_structure_set(fields, "rate", G_TYPE_INT, sampleRateOf(track), nullptr);
  if (speakers.channels > 0) gst_structure_set(fields, "channels", G_TYPE_INT, speakers.channels, nullptr);
  if (isRaw && speakers.channels > 1)
    gst_structure_set(fields, "channel-mask", GST_TYPE_BITMASK, speakers.mask, nullptr);
  return result;
}

}  // namespace rdv::gst
