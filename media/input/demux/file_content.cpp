#include "media/input/demux/file_content.h"

#include <algorithm>
#include <span>

#include "core/error.h"
#include "media/ffmpeg/log.h"
#include "media/input/demux/input_format.h"
#include "platform/text.h"

namespace rdv {
namespace {

// Probing takes time for each byte. It stops once the format is recognised, or at this limit.
constexpr unsigned kProbeBytes = 64 << 10;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, text) > 0;
}

// Returns the content if the format alone determines it, so that the streams need not be read.
std::optional<FileContent> contentByFormat(const AVInputFormat& format, InputFile& file, const std::string& path) {
  const std::string_view name = format.name;
  if (isPlaylist(format)) return FileContent::kPlaylist;
  // FFmpeg renders text files as the video of a terminal.
  if (isOneOf(name, {"tty", "bin", "xbin", "adf", "idf", "ffmetadata", "vobsub"})) return FileContent::kText;
  if (isOneOf(name, {"gif", "gif_pipe", "apng"})) {
    return file.findDamage() || file.info().images > 1 ? FileContent::kVideo : FileContent::kStillImage;
  }
  if (name.ends_with("_pipe") || isOneOf(name, {"image2", "ico", "fits"})) {
    // A photo may embed further JPEG images, so only the extension distinguishes it from Motion JPEG.
    return isOneOf(fileExtension(path), {".mjpeg", ".mjpg"}) ? FileContent::kVideo : FileContent::kStillImage;
  }
  return std::nullopt;
}

bool hasStream(const AVFormatContext& container, AVMediaType type) {
  return std::ranges::any_of(std::span(container.streams, container.nb_streams),
                             [&](const AVStream* stream) { return stream->codecpar->codec_type == type; });
}

// HEIF and AVIF images are MP4 files of their own brands.
bool hasStillImageBrand(const AVFormatContext& container) {
  const AVDictionaryEntry* brand = av_dict_get(container.metadata, "major_brand", nullptr, 0);
  return brand != nullptr && isOneOf(brand->value, {"avif", "heic", "heix", "mif1"});
}

// Formats without a header announce each stream with its first packet.
void readUntilVideo(AVFormatContext& container) {
  constexpr int64_t kSearchBytes = 5'000'000;
  const av::Owned<AVPacket> packet = av::own(av_packet_alloc());
  while ((container.ctx_flags & AVFMTCTX_NOHEADER) != 0 && findMainVideo(container) == nullptr &&
         avio_seek(container.pb, 0, SEEK_CUR) < kSearchBytes && av_read_frame(&container, packet.get()) >= 0) {
    av_packet_unref(packet.get());
  }
}

FileContent contentByStreams(const AVInputFormat& format, const InputFile& file) {
  av::Options options(Tags{{"protocol_whitelist", "none"}});
  AVFormatContext* opened = av::checkAllocated(avformat_alloc_context());
  opened->pb = file.io();
  if (avformat_open_input(&opened, "", &format, options.get()) < 0) return FileContent::kUnknown;
  const av::Owned<AVFormatContext> container(opened);
  readUntilVideo(*container);
  if (hasStillImageBrand(*container)) return FileContent::kStillImage;
  if (findMainVideo(*container) != nullptr) return FileContent::kVideo;
  if (hasStream(*container, AVMEDIA_TYPE_AUDIO)) return FileContent::kSound;
  return hasStream(*container, AVMEDIA_TYPE_SUBTITLE) ? FileContent::kText : FileContent::kUnknown;
}

}  // namespace

FileContent probeFileContent(const std::string& path) {
  av::captureLog();
  try {
    InputFile file(path, {});
    const FormatGuess guess = guessFormat(file, path, kProbeBytes);
    // Random bytes often pass for H.263 with exactly this score.
    if (guess.format == nullptr || guess.score <= AVPROBE_SCORE_RETRY) return FileContent::kUnknown;
    const std::optional<FileContent> content = contentByFormat(*guess.format, file, path);
    return content ? *content : contentByStreams(*guess.format, file);
  } catch (const Error&) {
    return FileContent::kUnknown;
  }
}

bool isPlaylistFile(const std::string& path) {
  av::captureLog();
  try {
    const AVInputFormat* format = guessFormat(InputFile(path, {}), path, kProbeBytes).format;
    return format != nullptr && isPlaylist(*format);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace rdv
