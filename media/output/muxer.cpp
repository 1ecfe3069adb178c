#include "media/output/muxer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

extern "C" {
#include <libavutil/opt.h>
}

#include "platform/files/file_io.h"

namespace rdv {
namespace {

// An export is on the disk before it takes its name. The disk is set to work in steps, while the export goes on.
constexpr uint64_t kSyncStepBytes = uint64_t{16} << 20;

// A muxer seeks to absolute offsets, so the output must start at offset 0 and must not be in append mode.
bool canSeek(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && !S_ISFIFO(status.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0 &&
         (fcntl(descriptor, F_GETFL) & O_APPEND) == 0;
}

}  // namespace

Muxer::Muxer(const char* name, std::optional<int> descriptor)
    : descriptor_(descriptor),
      io_(av::makeIo(this, nullptr, onWrite, !descriptor || canSeek(*descriptor) ? onSeek : nullptr)) {
  AVFormatContext* container = nullptr;
  av::check(avformat_alloc_output_context2(&container, nullptr, name, ""), fmt::format("find the {} muxer", name));
  container_.reset(container);
  container->pb = io_.get();
  container->opaque = &errorWatch_;
  container->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;
}

Muxer::~Muxer() {
  // FFmpeg 5's GIF muxer frees its last packet only when it writes its trailer. That trailer must not reach an
  // abandoned output, so the descriptor is dropped first.
  descriptor_.reset();
  if (open_ && std::string_view(container_->oformat->name) == "gif") av_write_trailer(container_.get());
}

int Muxer::onWrite(void* self, av::WrittenByte* from, int size) {
  auto& muxer = *static_cast<Muxer*>(self);
  // An exception must not pass through FFmpeg, so the error is kept for `check` to throw.
  try {
    if (muxer.descriptor_ && !muxer.ioError_) FileSink(*muxer.descriptor_).write({from, static_cast<size_t>(size)});
  } catch (const BrokenPipe&) {
    // The tools end silently on a BrokenPipe, whereas a muxer reports it like any other failed write.
    muxer.ioError_ = systemError("write", EPIPE);
  } catch (const Error& error) {
    muxer.ioError_ = error;
  }
  if (muxer.ioError_) return AVERROR(EIO);
  if (muxer.descriptor_ && (muxer.position_ + size) / kSyncStepBytes != muxer.position_ / kSyncStepBytes)
    FileSink(*muxer.descriptor_).startSync();
  muxer.position_ += size;
  muxer.end_ = std::max(muxer.end_, muxer.position_);
  return size;
}

int64_t Muxer::onSeek(void* self, int64_t offset, int whence) {
  auto& muxer = *static_cast<Muxer*>(self);
  if (whence == AVSEEK_SIZE) return static_cast<int64_t>(muxer.end_);
  if (whence != SEEK_SET) return AVERROR(EINVAL);
  if (muxer.descriptor_ && lseek(*muxer.descriptor_, offset, SEEK_SET) < 0) {
    muxer.ioError_ = systemError("write", errno);
    return AVERROR(EIO);
  }
  muxer.position_ = offset;
  return offset;
}

void Muxer::check(int result) const {
  if (ioError_) throw Error(*ioError_);
  if (result < 0)
    throw Error(ErrorKind::kFailed, "cannot write: " + errorWatch_.first().value_or(av::errorText(result)));
}

AVStream& Muxer::addStream(const AVCodecParameters& parameters, Rational timeBase) {
  AVStream& stream = *av::checkAllocated(avformat_new_stream(container_.get(), nullptr));
  av::check(avcodec_parameters_copy(stream.codecpar, &parameters), "describe a stream");
  stream.time_base = av::toAv(timeBase);
  lastDts_.emplace_back();
  return stream;
}

void Muxer::putIndexFirst(bool alsoInFile) {
  const char* flags = "+frag_keyframe+delay_moov+default_base_moof";
  if (io_->seekable != 0) {
    // To move the index, the muxer opens its output again by name and reads it.
    const std::string name = fmt::format("/proc/self/fd/{}", descriptor_.value_or(-1));
    struct stat status {};
    if (!alsoInFile || stat(name.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || access(name.c_str(), R_OK) != 0)
      return;
    av_free(std::exchange(container_->url, av::checkAllocated(av_strdup(name.c_str()))));
    flags = "+faststart";
  }
  av::check(av_opt_set(container_->priv_data, "movflags", flags, 0), "set up the muxer");
}

void Muxer::start() {
  check(avformat_write_header(container_.get(), nullptr));
  open_ = true;
}

bool Muxer::write(AVPacket& packet, bool allowNegative) {
  std::optional<int64_t>& last = lastDts_.at(packet.stream_index);
  const bool mayRepeat = (container_->oformat->flags & AVFMT_TS_NONSTRICT) != 0 ||
                         container_->streams[packet.stream_index]->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
  const int64_t stated = packet.dts;
  if (!allowNegative) packet.dts = std::max<int64_t>(packet.dts, 0);
  if (last) packet.dts = std::max(packet.dts, *last + (mayRepeat ? 0 : 1));
  lastPts_ = packet.pts = std::max(packet.pts, packet.dts);
  last = packet.dts;
  check(av_interleaved_write_frame(container_.get(), &packet));
  return last != stated;
}

void Muxer::finish() {
  open_ = false;
  const int result = av_write_trailer(container_.get());
  avio_flush(io_.get());
  check(result);
}

}  // namespace rdv
