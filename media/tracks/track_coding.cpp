#include "media/tracks/track_coding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/track/side_data_names.h"
#include "core/track/track_info.h"
#include "media/audio/sound_format.h"

namespace rdv {
namespace {

constexpr size_t kFlacHeaderBytes = 34;

// Returns the part of the codec's header that affects decoding, without the fields that only describe one file.
std::vector<uint8_t> decodingSetup(const Track& track) {
  constexpr size_t kOpusHeaderBytes = 19;
  constexpr size_t kAlacHeaderBytes = 36;
  // This optional extension of AAC's header only says that there is no spectral band replication (SBR).
  constexpr std::array<uint8_t, 3> kAacWithoutSbr{0x56, 0xe5, 0};
  constexpr std::string_view kBitRateBox = "btrt";
  std::vector<uint8_t> setup = track.setup;
  const auto zero = [&](int first, int end) { std::fill(setup.begin() + first, setup.begin() + end, 0); };
  if (track.codec.starts_with("pcm_")) return {};
  if (track.codec == "flac" && setup.size() == kFlacHeaderBytes) {
    return {setup[10], setup[11], setup[12], static_cast<uint8_t>(setup[13] >> 4)};  // rate, channels and bits
  }
  // These bytes hold the pre-skip, which a joined track states on its packets, and the informative input sample rate.
  if (track.codec == "opus" && setup.size() >= kOpusHeaderBytes) zero(10, 16);
  if (track.codec == "alac" && setup.size() == kAlacHeaderBytes) zero(24, 32);  // largest frame and bit rate
  if (track.codec == "aac" && setup.size() == 5 && std::ranges::equal(std::span(setup).last(3), kAacWithoutSbr)) {
    setup.resize(2);
  }
  if (track.codec == "mov_text") setup.erase(std::ranges::search(setup, kBitRateBox).begin(), setup.end());
  return setup;
}

// A container that states only a number of channels, as in "2 channels", is compatible with any layout of that many.
bool channelsAreCompatible(const Track& a, const Track& b) {
  const SoundFormat first = SoundFormat::of(a);
  const SoundFormat second = SoundFormat::of(b);
  return first.layout == second.layout ||
         (first.channels() == second.channels() &&
          (first.layout.ends_with(" channels") || second.layout.ends_with(" channels")));
}

}  // namespace

bool sameChannelLayout(const Track& a, const Track& b) {
  const auto playedLayout = [](const Track& track) {
    const av::Owned<AVFrame> frame = SoundFormat::of(track).makeFrame();
    AVChannelLayout& layout = frame->ch_layout;
    if (layout.order == AV_CHANNEL_ORDER_UNSPEC) av_channel_layout_default(&layout, layout.nb_channels);
    return av::layoutText(layout);
  };
  // Sound that changes its format midway is exported with the most channels that it has.
  return sampleRateOf(a) == 0 || sampleRateOf(b) == 0 ||
         SoundFormat::of(a).channels() != SoundFormat::of(b).channels() || playedLayout(a) == playedLayout(b);
}

std::optional<std::string> codingDifference(const Track& next, const Track& first) {
  const auto difference = [](std::string_view what, std::string_view value, std::string_view wanted) {
    return fmt::format("has the {} {}, against {} in", what, value, wanted);
  };
  if (next.kind != first.kind) return difference("kind", kindName(next.kind), kindName(first.kind));
  if (next.codec != first.codec) return difference("codec", next.codec, first.codec);
  if (next.kind == TrackKind::kAudio && !channelsAreCompatible(next, first)) {
    return difference("channel layout", SoundFormat::of(next).layout, SoundFormat::of(first).layout);
  }
  std::vector<std::string> needed{std::string(parameter::kSampleRate), "width", "height", "pixel_format"};
  // The decoders of these codecs learn their block size only from this parameter.
  if (next.codec.starts_with("adpcm_") || next.codec.starts_with("wma")) needed.emplace_back("block_align");
  for (std::string& name : needed) {
    const std::string value = parameterOf(next, name);
    const std::string wanted = parameterOf(first, name);
    std::ranges::replace(name, '_', ' ');
    if (value != wanted && next.kind != TrackKind::kSubtitle) return difference(name, value, wanted);
  }
  if (decodingSetup(next) == decodingSetup(first)) return std::nullopt;
  if (next.codec == "flac") return "has another number of bits in a sample than";
  return fmt::format("has another {} header (its profile, tables or styles) than", next.codec);
}

void widenCoding(Track& joined, const Track& next) {
  if (joined.codec != "flac" || joined.setup.size() != kFlacHeaderBytes || next.setup.size() != kFlacHeaderBytes)
    return;
  // The header begins with the minimum and the maximum block size, as big-endian 16-bit numbers. The joined track needs
  // the smaller minimum and the larger maximum.
  for (const size_t offset : {0, 2}) {
    const std::span value = std::span(joined.setup).subspan(offset, 2);
    const std::span other = std::span(next.setup).subspan(offset, 2);
    if (std::ranges::lexicographical_compare(other, value) == (offset == 0)) std::ranges::copy(other, value.begin());
  }
}

}  // namespace rdv
