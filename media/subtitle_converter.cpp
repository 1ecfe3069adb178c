#include "media/subtitle_converter.h"

#include <fmt/core.h>

#include <cstring>

#include "media/tracks.h"

namespace rdv {
namespace {

class SubtitleConverter final : public TrackConverter {
 public:
  SubtitleConverter(const Track& track, const AVCodecParameters& parameters, const std::string& codec)
      : decoder_(av::makeDecoder(avcodec_find_decoder(parameters.codec_id), parameters, av::toAv(track.timeBase))),
        encoder_(av::makeEncoder(codec)) {
    av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the subtitle decoder");
    // Every decoder of text gives the lines of ASS, whose styles this header defines.
    encoder_->subtitle_header = static_cast<uint8_t*>(av::allocated(av_mallocz(decoder_->subtitle_header_size + 1)));
    encoder_->subtitle_header_size = decoder_->subtitle_header_size;
    std::copy_n(decoder_->subtitle_header, decoder_->subtitle_header_size, encoder_->subtitle_header);
    encoder_->time_base = av::toAv(track.timeBase);
    av::check(avcodec_open2(encoder_.get(), nullptr, nullptr), "open the subtitle encoder");
    const av::Owned<AVCodecParameters> made = av::own(avcodec_parameters_alloc());
    av::check(avcodec_parameters_from_context(made.get(), encoder_.get()), "describe the subtitles");
    track_ = withCodingOf(trackOf(*made, track.timeBase), track);
  }

  [[nodiscard]] Track track() const override { return track_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback) override {
    // QuickTime fills the time between two subtitles with a packet that only says that its text has no letters.
    if (packet.data.empty() || (decoder_->codec_id == AV_CODEC_ID_MOV_TEXT && packet.data == std::vector<uint8_t>(2)))
      return;
    AVSubtitle subtitle{};
    int decoded = 0;
    const bool failed = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, avPacketOf(packet).get()) < 0;
    constexpr size_t kRoomForStyles = 64 << 10;
    std::vector<uint8_t> text(8 * packet.data.size() + kRoomForStyles);
    const int size =
        decoded == 0 || subtitle.num_rects == 0
            ? 0
            : avcodec_encode_subtitle(encoder_.get(), text.data(), static_cast<int>(text.size()), &subtitle);
    avsubtitle_free(&subtitle);
    if (failed || size < 0) ++failures_;
    if (size > 0)
      callback({0, packet.pts, packet.dts, packet.duration, true, false, {text.begin(), text.begin() + size}});
  }

  [[nodiscard]] std::string loss() const override {
    return failures_ > 0 ? fmt::format("{} of its subtitles cannot be converted", failures_) : "";
  }

 private:
  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVCodecContext> encoder_;
  Track track_;
  int64_t failures_ = 0;
};

}  // namespace

std::unique_ptr<TrackConverter> makeSubtitleConverter(const Track& track, const std::string& codec) {
  const av::Owned<AVCodecParameters> parameters = parametersOf(track);
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(parameters->codec_id);
  // Broadcast captions are commands that build up their text over many packets.
  if (descriptor == nullptr || (descriptor->props & AV_CODEC_PROP_TEXT_SUB) == 0 ||
      descriptor->id == AV_CODEC_ID_EIA_608 || !av::canDecode(track.codec) ||
      avcodec_find_encoder_by_name(codec.c_str()) == nullptr) {
    return nullptr;
  }
  return std::make_unique<SubtitleConverter>(track, *parameters, codec);
}

}  // namespace rdv
