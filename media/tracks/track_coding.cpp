#include "media/tracks/track_coding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "media/audio/sound_format.h"
#include "media/ffmpeg/side_data_names.h"
#include "media/tracks/track_info.h"

namespace rdv {
namespace {

constexpr size_t kFlacHeaderBytes = 34;

// Returns the codec's header without the fields that only describe one file.
std::vector<uint8_t> neededSetup(const Track& track) {
  constexpr size_t kOpusHeaderBytes = 19;
  constexpr size_t kAlacHeaderBytes = 36;
  constexpr std::array<uint8_t, 3> kAacWithoutSbr{0x56, 0xe5, 0};
  constexpr std::string_view kBitRateBox = "btrt";
  std::vector<uint8_t> setup = track.setup;
  const auto forget = [&](int first, int end) { std::fill(setup.begin() + first, setup.begin() + end, 0); };
  if (track.codec.starts_with("pcm_")) return {};
  if (track.codec == "flac" && setup.size() == kFlacHeaderBytes) {
    return {setup[10], setup[11], setup[12], static_cast<uint8_t>(setup[13] >> 4)};  // rate, channels and bits
  }
  // The samples to skip are stated on the packets of a joined track, and the original rate is only a remark.
  if (track.codec == "opus" && setup.size() >= kOpusHeaderBytes) forget(10, 16);
  if (track.codec == "alac" && setup.size() == kAlacHeaderBytes) forget(24, 32);  // largest frame and bit rate
  if (track.codec == "aac" && setup.size() == 5 && std::ranges::equal(std::span(setup).last(3), kAacWithoutSbr)) {
    setup.resize(2);
  }
  if (track.codec == "mov_text") setup.erase(std::ranges::search(setup, kBitRateBox).begin(), setup.end());
  return setup;
}

// A container that states only a number of channels, as in "2 channels", does not contradict any layout.
bool sameChannels(const Track& a, const Track& b) {
  const SoundFormat first = SoundFormat::of(a);
  const SoundFormat second = SoundFormat::of(b);
  return first.layout == second.layout ||
         (first.channels() == second.channels() &&
          (first.layout.ends_with(" channels") || second.layout.ends_with(" channels")));
}

}  // namespace

bool sameChannelLayout(const Track& a, const Track& b) {
  const auto played = [](const Track& track) {
    const av::Owned<AVFrame> frame = SoundFormat::of(track).makeFrame();
    AVChannelLayout& layout = frame->ch_layout;
    if (layout.order == AV_CHANNEL_ORDER_UNSPEC) av_channel_layout_default(&layout, layout.nb_channels);
    return av::layoutText(layout);
  };
  // Sound that changes its format midway is exported with the most channels that it has.
  return sampleRateOf(a) == 0 || sampleRateOf(b) == 0 ||
         SoundFormat::of(a).channels() != SoundFormat::of(b).channels() || played(a) == played(b);
}

std::optional<std::string> codingDifference(const Track& next, const Track& first) {
  const auto say = [](std::string_view what, std::string_view own, std::string_view wanted) {
    return fmt::format("has the {} {}, against {} in", what, own, wanted);
  };
  if (next.kind != first.kind) return say("kind", kindName(next.kind), kindName(first.kind));
  if (next.codec != first.codec) return say("codec", next.codec, first.codec);
  if (next.kind == TrackKind::kAudio && !sameChannels(next, first)) {
    return say("channel layout", SoundFormat::of(next).layout, SoundFormat::of(first).layout);
  }
  std::vector<std::string> needed{std::string(parameter::kSampleRate), "width", "height", "pixel_format"};
  // These have the size of their blocks only there.
  if (next.codec.starts_with("adpcm_") || next.codec.starts_with("wma")) needed.emplace_back("block_align");
  for (std::string& name : needed) {
    const std::string own = parameterOf(next, name);
    const std::string wanted = parameterOf(first, name);
    std::ranges::replace(name, '_', ' ');
    if (own != wanted && next.kind != TrackKind::kSubtitle) return say(name, own, wanted);
  }
  if (neededSetup(next) == neededSetup(first)) return std::nullopt;
  if (next.codec == "flac") return "has another number of bits in a sample than";
  return fmt::format("has another {} header (its profile, tables or styles) than", next.codec);
}

void widenCoding(Track& joined, const Track& next) {
  if (joined.codec != "flac" || joined.setup.size() != kFlacHeaderBytes || next.setup.size() != kFlacHeaderBytes)
    return;
  // The header begins with the sizes of the smallest and the largest block, as big-endian numbers.
  for (const size_t at : {0, 2}) {
    const std::span own = std::span(joined.setup).subspan(at, 2);
    const std::span other = std::span(next.setup).subspan(at, 2);
    if (std::ranges::lexicographical_compare(other, own) == (at == 0)) std::ranges::copy(other, own.begin());
  }
}

}  // namespace rdv
