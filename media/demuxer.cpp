#include "media/demuxer.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/parseutils.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "core/error.h"

namespace rdv {
namespace {

// The demuxer of bare frames reads larger ones in pieces, and moves them as they grow.
constexpr int kLargestSingleRead = 48'000'000;

std::string rateText(Rational rate) { return fmt::format("{}/{}", rate.num, rate.den); }

// Returns FFmpeg's score or error. A slow pipe makes do with a weak guess.
int guessFormat(const InputFile& file, const std::string& name, const AVInputFormat*& format) {
  constexpr unsigned kMostBytes = 1 << 20;
  constexpr unsigned kFirstBytes = 2048;
  ProbeDeadline deadline;
  for (unsigned bytes = file.size() ? kMostBytes : kFirstBytes;; bytes *= 2) {
    format = nullptr;
    const int score = av_probe_input_buffer2(file.io(), &format, name.c_str(), nullptr, 0, bytes);
    // The wait for the writer's first bytes does not count.
    if (bytes == kFirstBytes) deadline.start();
    if (score > AVPROBE_SCORE_RETRY || bytes == kMostBytes || (deadline.passed() && score > 1)) return score;
  }
}

}  // namespace

Demuxer::Demuxer(const std::string& path, const SourceOptions& options, av::ErrorWatch& errors,
                 std::vector<std::string>& warnings)
    : errors_(&errors), shouldStop_(options.interrupted) {
  // The list binds what a playlist may open in its turn.
  Tags settings{{"protocol_whitelist", "file,crypto"}};
  if (options.sequenceRate) settings.emplace_back("framerate", rateText(*options.sequenceRate));
  if (!options.raw && isImageSequence(path)) {
    openSequence(path, settings, warnings);
  } else {
    openFile(path, options, settings);
  }
  // These state their rate, so there is no need to read frames to guess it.
  if (is("nut") || is("rawvideo") || is("yuv4mpegpipe")) container_->fps_probe_size = 0;
  if (file_ && !file_->size()) probeDeadline_.start();
  const int found = avformat_find_stream_info(container_.get(), nullptr);
  probeDeadline_.cancel();
  checkReads();
  if (found != AVERROR_EXIT) av::check(found, "find the streams");
  findVideo();
}

void Demuxer::openFile(const std::string& path, const SourceOptions& options, Tags settings) {
  file_.emplace(path, options.interrupted);
  const AVInputFormat* format = nullptr;
  if (options.raw) {
    format = av_find_input_format("rawvideo");
    settings.emplace_back("video_size", fmt::format("{}x{}", options.raw->width, options.raw->height));
    settings.emplace_back("pixel_format", options.raw->pixelFormat);
    settings.emplace_back("framerate", rateText(options.raw->frameRate));
  } else {
    // Only the extension may guide the guess: a "%d" in the name would make it an image sequence.
    const std::string hint = "input" + std::filesystem::path(path).extension().string();
    const int score = guessFormat(*file_, hint, format);
    checkReads();
    if (score < 0) {
      throw Error(Fault::kFailed, file_->io()->bytes_read == 0 ? "the input is empty"
                                                               : "not a video, or in a format that FFmpeg cannot read");
    }
    settings.emplace_back("pattern_type", "none");
  }
  open("file:" + path, format, settings);
}

void Demuxer::openSequence(const std::string& pattern, Tags settings, std::vector<std::string>& warnings) {
  const ImageSequence& images = sequence_.emplace(pattern);
  if (images.span() > images.images()) {
    warnings.push_back(fmt::format("the sequence lacks {} of its numbers; the image before each gap shows for longer",
                                   images.span() - images.images()));
  }
  // FFmpeg's demuxer would stop at a gap, so it only describes the first image.
  settings.emplace_back("pattern_type", "none");
  open("file:" + images.pathOf(0), av_find_input_format("image2"), settings);
}

void Demuxer::open(const std::string& url, const AVInputFormat* format, const Tags& settings) {
  av::Options options(settings);
  AVFormatContext* container = av::allocated(avformat_alloc_context());
  container->opaque = errors_;
  container->interrupt_callback = {
      [](void* deadline) { return static_cast<ProbeDeadline*>(deadline)->passed() ? 1 : 0; }, &probeDeadline_};
  if (file_) container->pb = file_->io();
  const int result = avformat_open_input(&container, url.c_str(), format, options.get());
  container_.reset(container);
  checkReads();
  if (result < 0) {
    throw Error(Fault::kFailed,
                fmt::format("not a readable video: {}", errors_->first().value_or(av::errorText(result))));
  }
}

void Demuxer::findVideo() {
  const std::span streams(container_->streams, container_->nb_streams);
  const auto found = std::ranges::find_if(streams, [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
  });
  if (found == streams.end()) throw Error(Fault::kFailed, "it has no video stream");
  video_ = *found;
  const AVCodecParameters& video = *video_->codecpar;
  if (video.codec_id != AV_CODEC_ID_RAWVIDEO || video.format < 0) return;
  rawFrameBytes_ = av_image_get_buffer_size(static_cast<AVPixelFormat>(video.format), video.width, video.height, 1);
  if (file_ && rawFrameBytes_ > 0 && (is("nut") || (is("rawvideo") && rawFrameBytes_ <= kLargestSingleRead))) {
    file_->poolFrames(rawFrameBytes_);
  }
}

SourceHints Demuxer::hints() const {
  if (sequence_) return {sequence_->images(), toSeconds(sequence_->span(), av::fromAv(video_->time_base))};
  SourceHints hints;
  if (video_->nb_frames > 0) hints.frames = video_->nb_frames;
  if (container_->duration > 0) hints.seconds = static_cast<double>(container_->duration) / AV_TIME_BASE;
  const std::optional<uint64_t> bytes = file_ ? file_->size() : std::nullopt;
  if (is("rawvideo") && bytes && rawFrameBytes_ > 0) hints.frames = *bytes / rawFrameBytes_;
  return hints;
}

std::optional<int64_t> Demuxer::statedEnd() const {
  const AVDictionaryEntry* tag = av_dict_get(video_->metadata, "DURATION", nullptr, 0);
  int64_t end = 0;
  // A tool that cuts a file may copy the tag as it was.
  if (!is("matroska,webm") || tag == nullptr || av_parse_time(&end, tag->value, 1) < 0 || end > container_->duration) {
    return std::nullopt;
  }
  return av_rescale_q(end, av::toAv(kMicrosecond), video_->time_base);
}

void Demuxer::checkReads() const {
  if (file_ && file_->error() != 0) throw systemError("read", file_->error());
}

bool Demuxer::isWhole(const AVPacket& packet) {
  const bool cut = packet.stream_index == video_->index && packet.size < rawFrameBytes_ &&
                   (is("rawvideo") || (is("nut") && video_->codecpar->format != AV_PIX_FMT_PAL8));
  if (cut && !interrupted()) {
    errors_->report(fmt::format("a frame has only {} of its {} bytes", packet.size, rawFrameBytes_));
  }
  return !cut;
}

bool Demuxer::readImage(AVPacket& packet) {
  for (;;) {
    try {
      return sequence_->read(packet);
    } catch (const Error& error) {
      errors_->report(error.what());
    }
  }
}

bool Demuxer::read(AVPacket& packet) {
  av_packet_unref(&packet);
  interrupted_ = interrupted() || (shouldStop_ && shouldStop_());
  if (interrupted_) return false;
  if (sequence_) return readImage(packet);
  const int result = av_read_frame(container_.get(), &packet);
  if (interrupted()) return false;  // the packet may be cut short
  if (result >= 0) {
    if (file_) file_->claim(packet);
    endOfPacket_ = packet.pos + packet.size;
    return isWhole(packet);
  }
  if (result != AVERROR_EOF) errors_->report(av::errorText(result));
  // This demuxer takes part of a frame for the end of the file.
  if (is("yuv4mpegpipe") && avio_seek(container_->pb, 0, SEEK_CUR) > endOfPacket_)
    errors_->report("the last frame is cut short");
  return false;
}

}  // namespace rdv
