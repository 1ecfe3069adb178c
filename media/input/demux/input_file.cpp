#include "media/input/demux/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/parallel.h"
#include "media/input/demux/file_changes.h"
#include "platform/files/file_io.h"

namespace rdv {
namespace {

constexpr int kPipeBytes = 1 << 20;  // the most that Linux grants by default

}  // namespace

InputFile::InputFile(const std::string& path, std::function<bool()> interrupted, std::vector<uint8_t> prefix)
    : descriptor_(openInputFile(path)), interrupted_(std::move(interrupted)), prefix_(std::move(prefix)) {
  if (fstat(descriptor_.get(), &status_) != 0) throw systemError("open", errno);
  if (S_ISDIR(status_.st_mode)) throw systemError("read", EISDIR);
  if (S_ISREG(status_.st_mode)) {
    if (status_.st_size == 0) throw Error(ErrorKind::kFailed, "the file is empty");
    size_ = status_.st_size;
    seekable_ = lseek(descriptor_.get(), 0, SEEK_CUR) == 0;
  } else if (S_ISFIFO(status_.st_mode)) {
    fcntl(descriptor_.get(), F_SETPIPE_SZ, kPipeBytes);  // only for speed, so it may fail
  }
  io_ = av::makeIo(this, onRead, nullptr, seekable_ ? onSeek : nullptr);
}

// Returns false when there is no more to scan.
bool InputFile::scanMore() {
  constexpr size_t kScanBytes = 16 << 10;
  if (!seekable_ || scanner_.stopped()) return false;
  const uint64_t offset = scanner_.skipAhead(*size_);
  std::vector<uint8_t> bytes(std::min<uint64_t>(kScanBytes, *size_ - offset));
  const ssize_t count = pread(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (count < 0) throw systemError("read", errno);
  if (count == 0) scanner_.finish(offset);
  scanner_.feed(std::span(bytes).first(count));
  return count > 0;
}

void InputFile::scanHeaders() {
  while (scanner_.inHeaders() && scanMore()) {
  }
}

std::optional<std::string> InputFile::findDamage() {
  while (scanMore()) {
  }
  if (seekable_) scanner_.finish(*size_);
  const std::optional<std::string> writer = size_ ? findWriter(descriptor_.get(), status_) : std::nullopt;
  return writer ? writer : scanner_.truncation();
}

bool InputFile::waitForData() {
  gaveUp_ = gaveUp_ || !awaitReadable(descriptor_.get(), interrupted_);
  return !gaveUp_;
}

ssize_t InputFile::takePrefix(uint8_t* to, size_t size) {
  const auto count = static_cast<ssize_t>(std::min(size, prefix_.size()));
  std::copy_n(prefix_.begin(), count, to);
  prefix_.erase(prefix_.begin(), prefix_.begin() + count);
  return count;
}

size_t InputFile::readSome(uint8_t* to, size_t size) {
  while (error_ == 0 && (size_ || !prefix_.empty() || waitForData())) {
    const ssize_t count = prefix_.empty() ? read(descriptor_.get(), to, size) : takePrefix(to, size);
    if (count >= 0 && !seekable_) {
      streamedBytes_ += count;
      scanner_.feed({to, static_cast<size_t>(count)});
      if (count == 0) scanner_.finish(streamLength_.emplace(streamedBytes_));
    }
    if (count >= 0) return count;
    if (errno != EINTR && errno != EAGAIN) error_ = errno;
  }
  return 0;
}

// Returns 0, having moved nothing, for a pipe or if a piece comes short; plain reads then find out why.
size_t InputFile::readInPieces(uint8_t* to, size_t size) const {
  const off_t start = seekable_ ? lseek(descriptor_.get(), 0, SEEK_CUR) : -1;
  if (start < 0) return 0;
  std::atomic<bool> whole = true;
  parallelCopy(size, size, [&](size_t first, size_t end) {
    const ssize_t count = pread(descriptor_.get(), to + first, end - first, start + static_cast<off_t>(first));
    if (std::cmp_not_equal(count, end - first)) whole = false;
  });
  return whole && lseek(descriptor_.get(), static_cast<off_t>(size), SEEK_CUR) >= 0 ? size : 0;
}

int InputFile::onRead(void* self, uint8_t* to, int size) {
  auto& file = *static_cast<InputFile*>(self);
  const size_t count = file.isRestOfFrame(to, size) ? file.divert(to, size) : file.readSome(to, size);
  if (count > 0) return static_cast<int>(count);
  return file.error_ != 0 ? AVERROR(file.error_) : AVERROR_EOF;
}

int64_t InputFile::onSeek(void* self, int64_t offset, int whence) {
  const auto& file = *static_cast<InputFile*>(self);
  if ((whence & AVSEEK_SIZE) != 0) return static_cast<int64_t>(file.size_.value_or(0));
  const off_t position = lseek(file.descriptor_.get(), offset, whence & ~AVSEEK_FORCE);
  return position < 0 ? AVERROR(errno) : position;
}

void InputFile::poolFrames(size_t frameBytes) {
  if (frameBytes < 8 * av::kIoBufferBytes) return;
  frameBytes_ = frameBytes;
  pool_ = av::makeFramePool(frameBytes);
}

// FFmpeg copies the start of a packet from its own buffer, and asks for all the rest to be read in place.
bool InputFile::isRestOfFrame(const uint8_t* to, size_t size) const {
  if (!pool_ || diversion_.buffer || size > frameBytes_ || size + av::kIoBufferBytes < frameBytes_) return false;
  return std::less()(to, io_->buffer) || !std::less()(to, io_->buffer + io_->buffer_size);
}

size_t InputFile::divert(uint8_t* to, size_t size) {
  diversion_ = {av::Owned<AVBufferRef>(av_buffer_pool_get(pool_.get())), to, frameBytes_ - size, 0};
  if (!diversion_.buffer) return readSome(to, size);
  uint8_t* start = diversion_.buffer->data + diversion_.offset;
  diversion_.bytes = readInPieces(start, size);
  for (size_t count = 1; count > 0 && diversion_.bytes < size; diversion_.bytes += count) {
    count = readSome(start + diversion_.bytes, size - diversion_.bytes);
  }
  return diversion_.bytes;
}

void InputFile::claim(AVPacket& packet) {
  Diversion diversion = std::exchange(diversion_, {});
  if (!diversion.buffer || diversion.bytes == 0) return;
  const auto size = static_cast<size_t>(packet.size);
  if (std::less()(diversion.target, packet.data) ||
      std::less()(packet.data + size, diversion.target + diversion.bytes)) {
    throw Error(ErrorKind::kFailed, "the demuxer moved a frame while it was being read");
  }
  if (size != frameBytes_ || diversion.offset + diversion.bytes != size ||
      diversion.target != packet.data + diversion.offset) {
    std::memcpy(diversion.target, diversion.buffer->data + diversion.offset, diversion.bytes);
    return;
  }
  std::memcpy(diversion.buffer->data, packet.data, diversion.offset);
  av_buffer_unref(&packet.buf);
  packet.buf = diversion.buffer.release();
  packet.data = packet.buf->data;
}

}  // namespace rdv
