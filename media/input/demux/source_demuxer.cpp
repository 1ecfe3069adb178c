#include "media/input/demux/source_demuxer.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/parseutils.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/track/side_data_names.h"
#include "media/input/demux/image_sequence.h"
#include "media/input/demux/input_format.h"
#include "media/input/video_decoder.h"

namespace rdv {
namespace {

// The demuxers of headerless frames and of Y4M read larger frames in pieces and reallocate the packet as it grows,
// which the frame pool cannot follow.
constexpr int kMaxSingleReadBytes = 48'000'000;

std::string rateText(Rational rate) { return fmt::format("{}/{}", rate.num, rate.den); }

std::vector<uint8_t> littleEndianBytes(std::span<const uint32_t> values) {
  std::vector<uint8_t> bytes(4 * values.size());
  for (size_t i = 0; i < values.size(); ++i) AV_WL32(&bytes[4 * i], values[i]);
  return bytes;
}

// Returns whether the index lists a sample that ends beyond `length` bytes.
bool hasSamplesBeyond(const AVFormatContext& container, uint64_t length) {
  for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
    for (int i = 0; const AVIndexEntry* sample = avformat_index_get_entry(stream, i); ++i) {
      if (std::cmp_greater(av_sat_add64(sample->pos, sample->size), length)) return true;
    }
  }
  return false;
}

}  // namespace

SourceDemuxer::SourceDemuxer(const std::string& path, const SourceOptions& options, av::ErrorWatch& errors,
                             std::vector<std::string>& warnings)
    : errors_(&errors), log_(errors), shouldStop_(options.interrupted) {
  // A playlist may open further files, but only through these protocols, so never over the network.
  Tags settings{{"protocol_whitelist", "file,crypto"}};
  if (options.sequenceRate) settings.emplace_back("framerate", rateText(*options.sequenceRate));
  if (!options.raw && isImageSequence(path)) {
    openSequence(path, settings, warnings);
  } else {
    openFile(path, options, settings);
  }
  // These formats state their frame rate, so there is no need to read frames to guess it.
  if (isFormat("nut") || isFormat("rawvideo") || isFormat("yuv4mpegpipe")) container_->fps_probe_size = 0;
  // FFmpeg knows the duration of an HLS playlist only if that has an end mark.
  if (isFormat("hls") && container_->duration == AV_NOPTS_VALUE) {
    errors.report("the playlist has no end mark, so it is cut short or still being written");
  }
  findStreams();
  findVideo();
  if (!file_) return;
  file_->scanHeaders();
  editLists_ = EditLists(*container_, file_->info().movieBox);
}

void SourceDemuxer::findStreams() {
  const av::DemuxerListenerScope listenerScope(log_);
  if (file_ && !file_->size()) probeDeadline_.start();
  log_.setIgnoring(isFormat("mpegts") && file_ && file_->io()->seekable != 0);
  const int found = avformat_find_stream_info(container_.get(), nullptr);
  log_.setIgnoring(false);
  probeDeadline_.cancel();
  throwIfReadFailed();
  // AVERROR_EXIT only means that the probe's deadline has passed.
  if (found != AVERROR_EXIT) av::check(found, "find the streams");
}

void SourceDemuxer::openFile(const std::string& path, const SourceOptions& options, Tags settings) {
  file_.emplace(path, options.interrupted, options.prefix);
  const AVInputFormat* format = nullptr;
  if (options.raw) {
    file_->skipScanning();
    format = av_find_input_format("rawvideo");
    settings.emplace_back("video_size", fmt::format("{}x{}", options.raw->width, options.raw->height));
    settings.emplace_back("pixel_format", options.raw->pixelFormat);
    settings.emplace_back("framerate", rateText(options.raw->frameRate));
  } else {
    format = guessFormat(*file_, path).format;
    throwIfReadFailed();
    if (format == nullptr) {
      throw Error(ErrorKind::kFailed, file_->io()->bytes_read == 0
                                          ? "the input is empty"
                                          : "not a video, or in a format that FFmpeg cannot read");
    }
    settings.emplace_back("pattern_type", "none");
    // Without an end mark, FFmpeg would start near the end of an HLS playlist and wait long for further segments.
    settings.emplace_back("live_start_index", "0");
    settings.emplace_back("m3u8_hold_counters", "2");
    if (std::string_view(format->name) == "apng") file_->enableSizeQueries();
    if (isPlaylist(*format)) log_.enableFileChecks();
  }
  open("file:" + path, format, settings);
}

void SourceDemuxer::openSequence(const std::string& pattern, Tags settings, std::vector<std::string>& warnings) {
  const ImageSequence& images = sequence_.emplace(pattern);
  if (images.duration() > images.imageCount()) {
    warnings.push_back(fmt::format("the sequence lacks {} of its numbers; the image before each gap shows for longer",
                                   images.duration() - images.imageCount()));
  }
  // FFmpeg's image2 demuxer would stop at a gap in the numbers. It only describes the stream from the first image, and
  // ImageSequence reads the packets.
  settings.emplace_back("pattern_type", "none");
  open("file:" + images.pathOf(0), av_find_input_format("image2"), settings);
}

void SourceDemuxer::open(const std::string& url, const AVInputFormat* format, const Tags& settings) {
  const av::DemuxerListenerScope listenerScope(log_);
  av::Options options(settings);
  AVFormatContext* container = av::checkAllocated(avformat_alloc_context());
  container->opaque = errors_;
  container->interrupt_callback = {
      [](void* deadline) { return static_cast<ProbeDeadline*>(deadline)->passed() ? 1 : 0; }, &probeDeadline_};
  if (file_) container->pb = file_->io();
  const int result = avformat_open_input(&container, url.c_str(), format, options.get());
  container_.reset(container);
  throwIfReadFailed();
  if (result < 0) {
    log_.throwIfPictureRefused();
    throw Error(ErrorKind::kFailed,
                fmt::format("not a readable video: {}", errors_->first().value_or(av::errorText(result))));
  }
}

void SourceDemuxer::findVideo() {
  video_ = findMainVideo(*container_);
  if (video_ == nullptr) throw Error(ErrorKind::kFailed, "it has no video stream");
  const AVCodecParameters& video = *video_->codecpar;
  if (video.format < 0 || av_image_check_size(video.width, video.height, AV_LOG_DEBUG, nullptr) < 0)
    log_.throwIfPictureRefused();
  if (video.codec_id != AV_CODEC_ID_RAWVIDEO || video.format < 0) return;
  rawFrameBytes_ = av_image_get_buffer_size(static_cast<AVPixelFormat>(video.format), video.width, video.height, 1);
  const bool singleRead = (isFormat("rawvideo") || isFormat("yuv4mpegpipe")) && rawFrameBytes_ <= kMaxSingleReadBytes;
  if (file_ && rawFrameBytes_ > 0 && (isFormat("nut") || singleRead)) {
    file_->enableFramePool(rawFrameBytes_);
  }
}

SourceHints SourceDemuxer::hints() const {
  if (sequence_) return {sequence_->imageCount(), toSeconds(sequence_->duration(), av::fromAv(video_->time_base))};
  SourceHints hints;
  if (video_->nb_frames > 0) hints.frames = video_->nb_frames;
  if (container_->duration > 0) hints.seconds = static_cast<double>(container_->duration) / AV_TIME_BASE;
  const std::optional<uint64_t> bytes = file_ ? file_->size() : std::nullopt;
  if (isFormat("rawvideo") && bytes && rawFrameBytes_ > 0) hints.frames = *bytes / rawFrameBytes_;
  return hints;
}

std::optional<int64_t> SourceDemuxer::statedEnd() const {
  if (isFormat("avi")) {
    // Each chunk lasts one tick. FFmpeg's muxer states this frame count if it cannot seek back to write the real one.
    constexpr int64_t kUnknownFrames = 1 << 30;
    if (!lastVideoDts_) return video_->nb_frames == kUnknownFrames ? std::nullopt : std::optional(video_->nb_frames);
    const std::map<int, int64_t>& emptyChunks = file_->info().trailingEmptyChunks;
    const auto empty = emptyChunks.find(video_->index);
    return av_sat_add64(*lastVideoDts_, 1 + (empty == emptyChunks.end() ? 0 : empty->second));
  }
  if (file_ && !file_->info().movieBox.empty()) {
    // If an empty edit delays the video, FFmpeg shortens the last frame by that delay. The edit list has the true end.
    const framing::MovieBox movie = movieBox();
    const std::vector<framing::Edit> edits = movie.edits(video_->index);
    const AVRational movieTick{1, av_clipl_int32(static_cast<int64_t>(movie.timeScale()))};
    const bool delayed = edits.size() == 2 && edits[0].mediaTime == -1 && video_->start_time > 0;
    if (!delayed || movie.fragmented() || movieTick.den <= 0) return std::nullopt;
    const int64_t shown = av_rescale_q(static_cast<int64_t>(edits[1].duration), movieTick, video_->time_base);
    return av_sat_add64(video_->start_time, std::min(video_->duration, shown));
  }
  const AVDictionaryEntry* tag = av_dict_get(video_->metadata, "DURATION", nullptr, 0);
  const AVDictionaryEntry* muxer = av_dict_get(container_->metadata, "encoder", nullptr, 0);
  // The tag is used only if FFmpeg wrote the file. Other muxers state the last frame's duration in its block, and their
  // tag counts from the first frame rather than from time 0.
  if (!isFormat("matroska,webm") || muxer == nullptr || !std::string_view(muxer->value).starts_with("Lavf"))
    return std::nullopt;
  int64_t end = 0;
  // A tool that cuts a file may copy the tag unchanged, so an end beyond the container's is ignored.
  if (tag == nullptr || av_parse_time(&end, tag->value, 1) < 0 || end > container_->duration) {
    return std::nullopt;
  }
  return av_rescale_q(end, av::toAv(kMicrosecondTimeBase), video_->time_base);
}

framing::MovieBox SourceDemuxer::movieBox() const {
  return framing::MovieBox(framing::ByteView(file_->info().movieBox));
}

bool SourceDemuxer::dropsChapters() const { return file_ && file_->info().chapters > container_->nb_chapters; }

SideData SourceDemuxer::containerSideData() const {
  SideData sideData;
  if (!file_) return sideData;
  const framing::ContainerInfo& info = file_->info();
  if (info.playCount && info.playCount != 1)
    sideData.emplace_back(side_data::kLoopCount, littleEndianBytes({&*info.playCount, 1}));
  const framing::Crop crop = info.movieBox.empty() ? info.crop : movieBox().crop(video_->index);
  if (!av::kStoresCropping && crop != framing::Crop{})
    sideData.emplace_back(side_data::kCropping, littleEndianBytes(crop));
  return sideData;
}

std::string SourceDemuxer::prefixDamagedImage(const std::string& message) const {
  if (!sequence_ || imageUnreadable_) return message;
  // Each of the decoder's threads may have been at work on another image.
  const size_t first = imagesBeforeDamage_ - std::min<size_t>(imagesBeforeDamage_, VideoDecoder::kMaxThreads);
  const std::optional<std::string> image = sequence_->findBadImage(*video_, first, sequence_->imagesRead());
  return image ? *image + ": " + message : message;
}

void SourceDemuxer::throwIfReadFailed() const {
  if (file_ && file_->error() != 0) throw systemError("read", file_->error());
}

bool SourceDemuxer::checkPacket(const AVPacket& packet) {
  const bool cut = packet.stream_index == video_->index && packet.size < rawFrameBytes_ &&
                   (isFormat("rawvideo") || (isFormat("nut") && video_->codecpar->format != AV_PIX_FMT_PAL8));
  if (cut && !interrupted()) {
    errors_->report(fmt::format("a frame has only {} of its {} bytes", packet.size, rawFrameBytes_));
  }
  // What a decoder makes of a partial packet depends on what its buffers held before, so packets that are flagged as
  // corrupt are dropped. The exceptions are playlists and formats with discontinuous timestamps, whose parser also
  // flags complete packets.
  const bool flagged = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0 &&
                       (container_->iformat->flags & AVFMT_TS_DISCONT) == 0 && !isPlaylist(*container_->iformat);
  // The DV demuxer pads a truncated frame, which then seems to end beyond the read position.
  const bool padded =
      isFormat("dv") && packet.stream_index == video_->index && endOfPacket_ > avio_seek(container_->pb, 0, SEEK_CUR);
  // Every PCM sample stands alone, so a partial packet is worth keeping.
  const AVCodecID codec = container_->streams[packet.stream_index]->codecpar->codec_id;
  const bool pcm = std::string_view(avcodec_get_name(codec)).starts_with("pcm_");
  return !cut && (!flagged || pcm) && !padded;
}

// Reads the next image that can be read, and reports those that cannot.
bool SourceDemuxer::readImage(AVPacket& packet) {
  for (;;) {
    const bool undamaged = !errors_->first();
    if (undamaged) imagesBeforeDamage_ = sequence_->imagesRead();
    try {
      return sequence_->read(packet);
    } catch (const Error& error) {
      imageUnreadable_ = imageUnreadable_ || undamaged;
      errors_->report(error.what());
    }
  }
}

void SourceDemuxer::trackProgress(const AVPacket& packet) {
  endOfPacket_ = packet.pos + packet.size;
  if (packet.dts == AV_NOPTS_VALUE) return;
  if (packet.stream_index == video_->index) lastVideoDts_ = packet.dts;
  const int64_t end = av_sat_add64(std::max(packet.pts, packet.dts), packet.duration);
  secondsReached_ =
      std::max(secondsReached_, toSeconds(end, av::fromAv(container_->streams[packet.stream_index]->time_base)));
}

void SourceDemuxer::checkEnd(int result) {
  if (const std::optional<std::string> damage = file_->findDamage()) errors_->report(*damage);
  if (isFormat("mov,mp4,m4a,3gp,3g2,mj2") && file_->length() && hasSamplesBeyond(*container_, *file_->length())) {
    errors_->report("it is cut short, and lacks samples that its header lists");
  }
  // The GIF demuxer fails on harmless bytes after the trailer. The scanner has already checked everything up to there.
  if (result != AVERROR_EOF && !isFormat("gif")) errors_->report(av::errorText(result));
  // The Y4M demuxer takes a partial frame for the end of the file.
  if (isFormat("yuv4mpegpipe") && avio_seek(container_->pb, 0, SEEK_CUR) > endOfPacket_) {
    errors_->report("the last frame is cut short");
  }
  // A fragmented MP4 file may state its duration. That can be checked only if all streams are read, since any may be
  // the longest, and only roughly, since edit lists shift the times.
  constexpr double kToleratedSeconds = 0.25;
  const bool readsAll = std::ranges::none_of(std::span(container_->streams, container_->nb_streams),
                                             [](const AVStream* stream) { return stream->discard == AVDISCARD_ALL; });
  if (readsAll && movieBox().fragmentedSeconds() > secondsReached_ + kToleratedSeconds) {
    errors_->report("it is cut short, and ends before the time that its header states");
  }
}

bool SourceDemuxer::read(AVPacket& packet) {
  const av::DemuxerListenerScope listenerScope(log_);
  for (;;) {
    av_packet_unref(&packet);
    interrupted_ = interrupted() || (shouldStop_ && shouldStop_());
    if (interrupted_) return false;
    if (sequence_) return readImage(packet);
    const int result = av_read_frame(container_.get(), &packet);
    if (interrupted()) return false;  // the packet may be cut short
    if (result < 0) {
      checkEnd(result);
      return false;
    }
    file_->completePacket(packet);
    editLists_.correct(packet);
    trackProgress(packet);
    if (checkPacket(packet)) return true;
  }
}

}  // namespace rdv
