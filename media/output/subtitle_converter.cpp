#include "media/output/subtitle_converter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "media/tracks/av_tracks.h"
#include "media/tracks/subtitle_decoder.h"

namespace rdv {
namespace {

// Returns the dialogue line as the encoders of mov_text and WebVTT need it. They copy ASS's escapes as they are, and
// the latter also what a browser would take for markup.
std::string withPlainText(std::string_view line, bool forWebVtt) {
  using Replacement = std::pair<std::string_view, std::string_view>;
  constexpr auto kReplacements = std::to_array<Replacement>(
      {{"\\h", "\u00a0"}, {"\\{", "{"}, {"\\}", "}"}, {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  constexpr size_t kAssEscapes = 3;
  const std::span replacements = std::span(kReplacements).first(forWebVtt ? kReplacements.size() : kAssEscapes);
  std::string result;
  while (!line.empty()) {
    const auto found =
        std::ranges::find_if(replacements, [&](const auto& pair) { return line.starts_with(pair.first); });
    // A block of style codes stays whole, since its colours are written with "&".
    const size_t kept = line.starts_with("{\\") ? std::min(line.find('}'), line.size()) : 1;
    result += found == replacements.end() ? line.substr(0, kept) : found->second;
    line.remove_prefix(found == replacements.end() ? kept : found->first.size());
  }
  return result;
}

class SubtitleConverter final : public TrackConverter {
 public:
  SubtitleConverter(const Track& track, const AVCodecParameters& parameters, const std::string& codec)
      : decoder_(av::makeDecoder(avcodec_find_decoder(parameters.codec_id), parameters, av::toAv(track.timeBase))),
        encoder_(av::makeEncoder(codec)) {
    av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the subtitle decoder");
    // FFmpeg decodes all text subtitles to ASS dialogue lines. The encoder needs this header, which defines their
    // styles.
    encoder_->subtitle_header =
        static_cast<uint8_t*>(av::checkAllocated(av_mallocz(decoder_->subtitle_header_size + 1)));
    encoder_->subtitle_header_size = decoder_->subtitle_header_size;
    std::copy_n(decoder_->subtitle_header, decoder_->subtitle_header_size, encoder_->subtitle_header);
    encoder_->time_base = av::toAv(track.timeBase);
    av::check(avcodec_open2(encoder_.get(), nullptr, nullptr), "open the subtitle encoder");
    const av::Owned<AVCodecParameters> encoded = av::own(avcodec_parameters_alloc());
    av::check(avcodec_parameters_from_context(encoded.get(), encoder_.get()), "describe the subtitles");
    track_ = withMetadataFrom(toTrack(*encoded, track.timeBase), track);
  }

  [[nodiscard]] Track track() const override { return track_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback) override {
    if (packet.data.empty() || (decoder_->codec_id == AV_CODEC_ID_MOV_TEXT && isMovTextFiller(packet))) return;
    AVSubtitle subtitle{};
    int decoded = 0;
    const bool failed = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, toAvPacket(packet).get()) < 0;
    Cue cue{packet.pts.value_or(packet.dts.value_or(0))};
    cue.end = av_sat_add64(cue.start, std::max<int64_t>(packet.duration, 0));
    for (const AVSubtitleRect* rect : std::span(subtitle.rects, subtitle.num_rects)) {
      if (rect->ass != nullptr) append(cue.line, rect->ass);
    }
    avsubtitle_free(&subtitle);
    if (failed) ++failures_;
    if (cue.line.empty()) return;
    if (encoder_->codec_id != AV_CODEC_ID_MOV_TEXT) return encode(cue, callback);
    emitUntil(cue.start, callback);
    activeCues_.push_back(std::move(cue));
  }

  void finish(const PacketCallback& callback) override { emitUntil(INT64_MAX, callback); }

  [[nodiscard]] std::string loss() const override {
    return failures_ > 0 ? fmt::format("{} of its subtitles cannot be converted", failures_) : "";
  }

 private:
  struct Cue {
    int64_t start = 0;
    int64_t end = 0;
    std::string line;  // an ASS dialogue line
  };

  // Appends the text of the dialogue line `other`, after a style reset and a line break. The text follows eight other
  // fields, which are kept only if `line` is still empty.
  static void append(std::string& line, std::string_view other) {
    for (int field = 0; field < 8 && !line.empty(); ++field) other.remove_prefix(other.find(',') + 1);
    line.append(line.empty() ? "" : "{\\r}\\N").append(other);
  }

  // Emits the active cues up to `time`. QuickTime shows one subtitle at a time, so overlapping cues are split at every
  // start and end, and each interval gets one subtitle with all the texts that show in it.
  void emitUntil(int64_t time, const PacketCallback& callback) {
    while (!activeCues_.empty() && activeCues_.front().start < time) {
      Cue merged{activeCues_.front().start, std::min(time, std::ranges::min(activeCues_, {}, &Cue::end).end)};
      for (Cue& cue : activeCues_) {
        append(merged.line, cue.line);
        cue.start = merged.end;
      }
      if (merged.end > merged.start) encode(merged, callback);
      std::erase_if(activeCues_, [](const Cue& cue) { return cue.start >= cue.end; });
    }
  }

  void encode(Cue& cue, const PacketCallback& callback) {
    constexpr size_t kRoomForStyles = 64 << 10;
    if (encoder_->codec_id != AV_CODEC_ID_ASS)
      cue.line = withPlainText(cue.line, encoder_->codec_id == AV_CODEC_ID_WEBVTT);
    AVSubtitleRect rect{.type = SUBTITLE_ASS, .ass = cue.line.data()};
    AVSubtitleRect* rects = &rect;
    const AVSubtitle subtitle{.num_rects = 1, .rects = &rects};
    std::vector<uint8_t> text(8 * cue.line.size() + kRoomForStyles);
    const int size = avcodec_encode_subtitle(encoder_.get(), text.data(), static_cast<int>(text.size()), &subtitle);
    if (size < 0) ++failures_;
    if (size <= 0) return;
    callback(
        {0, cue.start, cue.start, av_sat_sub64(cue.end, cue.start), true, false, {text.begin(), text.begin() + size}});
  }

  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVCodecContext> encoder_;
  Track track_;
  std::vector<Cue> activeCues_;  // all start at the time up to which subtitles have been emitted
  int64_t failures_ = 0;
};

}  // namespace

bool isMovTextFiller(const TrackPacket& packet) { return packet.data == std::vector<uint8_t>(2); }

std::unique_ptr<TrackConverter> makeSubtitleConverter(const Track& track, const std::string& codec) {
  if (!isTextSubtitles(track) || avcodec_find_encoder_by_name(codec.c_str()) == nullptr) return nullptr;
  return std::make_unique<SubtitleConverter>(track, *toCodecParameters(track), codec);
}

}  // namespace rdv
