#include "media/tracks/subtitle_decoder.h"

#include <span>
#include <string_view>

#include "core/error.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

// FFmpeg decodes all text subtitles to ASS dialogue lines, in which the text follows this many other fields.
constexpr int kFieldsBeforeText = 8;

// Returns whether a vector drawing follows a block of style codes. "\p1" to "\p9" start one, and "\p0" ends it.
bool drawsAfter(std::string_view block, bool drawing) {
  for (size_t i = 0; i + 2 < block.size(); ++i) {
    const char digit = block[i + 2];
    if (block.substr(i, 2) == "\\p" && digit >= '0' && digit <= '9') drawing = digit != '0';
  }
  return drawing;
}

std::string plainText(std::string_view line) {
  constexpr std::string_view kEscaped = "Nnh{}";
  constexpr std::string_view kMeant = "\n\n {}";
  for (int field = 0; field < kFieldsBeforeText; ++field) line.remove_prefix(line.find(',') + 1);
  std::string text;
  for (bool drawing = false; !line.empty();) {
    if (const size_t end = line[0] == '{' ? line.find_first_of("{}", 1) : line.size();
        end < line.size() && line[end] == '}') {
      drawing = drawsAfter(line.substr(0, end), drawing);
      line.remove_prefix(end + 1);
      continue;
    }
    const size_t escape = line.size() > 1 && line[0] == '\\' ? kEscaped.find(line[1]) : std::string_view::npos;
    const bool escaped = escape != std::string_view::npos;
    if (!drawing && line[0] != '\r') text += escaped ? kMeant[escape] : line[0];
    line.remove_prefix(escaped ? 2 : 1);
  }
  return text;
}

}  // namespace

bool isTextSubtitles(const Track& track) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(toCodecParameters(track)->codec_id);
  // EIA-608 captions count as text, but are commands that build up their text over many packets.
  return descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_TEXT_SUB) != 0 &&
         descriptor->id != AV_CODEC_ID_EIA_608 && av::canDecode(track.codec);
}

struct SubtitleDecoder::State {
  av::Owned<AVCodecContext> decoder;
};

SubtitleDecoder::SubtitleDecoder(const Track& track) : state_(std::make_unique<State>()) {
  if (!isTextSubtitles(track)) throw Error(ErrorKind::kFailed, "only subtitles that are text can be shown");
  const av::Owned<AVCodecParameters> parameters = toCodecParameters(track);
  state_->decoder = av::makeDecoder(avcodec_find_decoder(parameters->codec_id), *parameters, av::toAv(track.timeBase));
  av::check(avcodec_open2(state_->decoder.get(), nullptr, nullptr), "open the subtitle decoder");
}

SubtitleDecoder::~SubtitleDecoder() = default;

std::string SubtitleDecoder::decode(const TrackPacket& packet) {
  AVSubtitle subtitle{};
  int decoded = 0;
  if (packet.data.empty() ||
      avcodec_decode_subtitle2(state_->decoder.get(), &subtitle, &decoded, toAvPacket(packet).get()) < 0) {
    return "";
  }
  std::string text;
  for (const AVSubtitleRect* rect : std::span(subtitle.rects, subtitle.num_rects)) {
    if (rect->ass != nullptr) text.append(text.empty() ? "" : "\n").append(plainText(rect->ass));
  }
  avsubtitle_free(&subtitle);
  return text;
}

}  // namespace rdv
