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
#include "core/runtime/parallel.h"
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
  const std::optional<std::string> writer = size_ ? findConcurrentWrite(descriptor_.get(), status_) : std::nullopt;
  return writer ? writer : scanner_.truncation();
}

bool InputFile::waitForData() {
  wasInterrupted_ = wasInterrupted_ || !awaitReadable(descriptor_.get(), interrupted_);
  return !wasInterrupted_;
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

// Reads `size` bytes of a file on several threads. For a pipe, or if any piece comes short, it returns 0 and leaves the
// position unchanged; sequential reads then find out why.
size_t InputFile::readInParallel(uint8_t* to, size_t size) const {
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
  const size_t count = file.isRestOfFrame(to, size) ? file.readIntoPool(to, size) : file.readSome(to, size);
  if (count > 0) return static_cast<int>(count);
  return file.error_ != 0 ? AVERROR(file.error_) : AVERROR_EOF;
}

int64_t InputFile::onSeek(void* self, int64_t offset, int whence) {
  const auto& file = *static_cast<InputFile*>(self);
  if ((whence & AVSEEK_SIZE) != 0) return static_cast<int64_t>(file.size_.value_or(0));
  const off_t position = lseek(file.descriptor_.get(), offset, whence & ~AVSEEK_FORCE);
  return position < 0 ? AVERROR(errno) : position;
}

void InputFile::enableFramePool(size_t frameBytes) {
  // `isRestOfFrame` needs frames that are much larger than FFmpeg's own buffer.
  if (frameBytes < 8 * av::kIoBufferBytes) return;
  frameBytes_ = frameBytes;
  pool_ = av::makeFramePool(frameBytes);
}

// FFmpeg copies the start of a packet from its own buffer, and asks for the rest to be read directly into the packet.
// That read is recognised by its size, and by a target outside FFmpeg's buffer.
bool InputFile::isRestOfFrame(const uint8_t* to, size_t size) const {
  if (!pool_ || pooledRead_.buffer || size > frameBytes_ || size + av::kIoBufferBytes < frameBytes_) return false;
  // FFmpeg shortens a read to what is left of a file, and then reallocates the packet if the frame is incomplete.
  if (seekable_ && lseek(descriptor_.get(), 0, SEEK_CUR) + size == size_) return false;
  return std::less()(to, io_->buffer) || !std::less()(to, io_->buffer + io_->buffer_size);
}

size_t InputFile::readIntoPool(uint8_t* to, size_t size) {
  pooledRead_ = {av::Owned<AVBufferRef>(av_buffer_pool_get(pool_.get())), to, frameBytes_ - size, 0};
  if (!pooledRead_.buffer) return readSome(to, size);
  uint8_t* start = pooledRead_.buffer->data + pooledRead_.offset;
  pooledRead_.bytes = readInParallel(start, size);
  for (size_t count = 1; count > 0 && pooledRead_.bytes < size; pooledRead_.bytes += count) {
    count = readSome(start + pooledRead_.bytes, size - pooledRead_.bytes);
  }
  return pooledRead_.bytes;
}

void InputFile::completePacket(AVPacket& packet) {
  PooledRead pooledRead = std::exchange(pooledRead_, {});
  if (!pooledRead.buffer || pooledRead.bytes == 0) return;
  const auto size = static_cast<size_t>(packet.size);
  if (std::less()(pooledRead.target, packet.data) ||
      std::less()(packet.data + size, pooledRead.target + pooledRead.bytes)) {
    throw Error(ErrorKind::kFailed, "the demuxer moved a frame while it was being read");
  }
  // If the read was not exactly the rest of one frame, its bytes are copied to where the demuxer wanted them.
  if (size != frameBytes_ || pooledRead.offset + pooledRead.bytes != size ||
      pooledRead.target != packet.data + pooledRead.offset) {
    std::memcpy(pooledRead.target, pooledRead.buffer->data + pooledRead.offset, pooledRead.bytes);
    return;
  }
  // Otherwise only the short start of the frame is copied, and the packet takes over the pooled buffer.
  std::memcpy(pooledRead.buffer->data, packet.data, pooledRead.offset);
  av_buffer_unref(&packet.buf);
  packet.buf = pooledRead.buffer.release();
  packet.data = packet.buf->data;
}

}  // namespace rdv
