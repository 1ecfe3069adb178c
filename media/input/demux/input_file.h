// Gives FFmpeg's demuxers a file, a FIFO or standard input ("-") through a custom AVIOContext. Because rdv does the
// reading, a name is never taken for a URL, a wait on a pipe can be interrupted, and framing::Scanner can check the
// bytes for truncation. SourceDemuxer, ImageSequence and the probes of file_content.h use it.

#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "media/ffmpeg/av.h"
#include "media/input/framing/scanner.h"
#include "platform/files/descriptor.h"

namespace rdv {

class InputFile {
 public:
  // The last two arguments are as in SourceOptions.
  InputFile(const std::string& path, std::function<bool()> interrupted, std::vector<uint8_t> prefix = {});
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() = default;

  [[nodiscard]] AVIOContext* io() const { return io_.get(); }
  [[nodiscard]] std::optional<uint64_t> size() const { return size_; }  // only a regular file has one
  [[nodiscard]] int error() const { return error_; }                    // the errno of a failed read, or 0
  [[nodiscard]] bool wasInterrupted() const { return wasInterrupted_; }

  // Returns the number of bytes in the input. For a pipe, that is known only once its end has been read.
  [[nodiscard]] std::optional<uint64_t> length() const { return seekable_ ? size_ : streamLength_; }

  // Makes a pipe report a size of 0 instead of an error. The APNG demuxer rejects a looping animation otherwise.
  void enableSizeQueries() { io_->seek = onSeek; }
  // Turns the scanner off. Raw frames have no container, whatever their first bytes look like.
  void skipScanning() { scanner_.finish(0); }
  // Scans a file until `info` has all that precedes the first frame. For a pipe, `info` covers only what has been read.
  void scanHeaders();
  [[nodiscard]] const framing::ContainerInfo& info() const { return scanner_.info(); }
  // Returns a message if the input is cut short or still being written. It scans the rest of a file, which completes
  // `info`, so call it when FFmpeg has finished reading.
  std::optional<std::string> findDamage();

  // Makes packets of raw frames use recycled buffers. A demuxer allocates each packet anew and has no hook to change
  // that, and faulting in the pages of a new frame costs as much as reading it. After this call, the one long read that
  // fills such a packet goes to a pooled buffer, while FFmpeg is told that its own buffer was filled. That breaks the
  // contract of the read callback, so it suits only demuxers that never look into a packet, and `completePacket` must
  // see every packet.
  //
  // The gain was measured by reading 1 GB of 1080p bgr0 through Source, with and without this call, and keeping the
  // last four frames alive as a read-ahead queue does. User plus system time, as the median of 11 runs on two cores of
  // an AMD EPYC, falls from 0.21 s to 0.11 s for a file in the page cache, and from 0.31 s to 0.21 s for a pipe. For
  // all of rdvenc on a mostly still picture it falls from 0.40 s to 0.30 s, and from 0.44 s to 0.43 s. A reader that
  // frees each frame at once gains nothing, because malloc then reuses the pages.
  void enableFramePool(size_t frameBytes);
  // Puts the bytes that went to a pooled buffer together with the packet that the demuxer has just returned.
  void completePacket(AVPacket& packet);

 private:
  // Records a read that went to a pooled buffer instead of the demuxer's.
  struct PooledRead {
    av::Owned<AVBufferRef> buffer;
    uint8_t* target = nullptr;  // where the demuxer wanted the bytes
    size_t offset = 0;          // where they are in the pooled buffer
    size_t bytes = 0;
  };

  static int onRead(void* self, uint8_t* to, int size);
  static int64_t onSeek(void* self, int64_t offset, int whence);
  // Feeds the scanner the next bytes of a file that it needs. Returns false when there are no more to scan.
  bool scanMore();
  bool waitForData();
  ssize_t takePrefix(uint8_t* to, size_t size);
  // Reads up to `size` bytes. Returns 0 at the end, after an error, or when interrupted.
  size_t readSome(uint8_t* to, size_t size);
  size_t readInParallel(uint8_t* to, size_t size) const;
  [[nodiscard]] bool isRestOfFrame(const uint8_t* to, size_t size) const;
  size_t readIntoPool(uint8_t* to, size_t size);

  Descriptor descriptor_;
  std::function<bool()> interrupted_;
  std::vector<uint8_t> prefix_;
  std::optional<uint64_t> size_;
  struct stat status_ {};  // as it was when the file was opened
  framing::Scanner scanner_;
  uint64_t streamedBytes_ = 0;  // read so far, if the input is not seekable
  std::optional<uint64_t> streamLength_;
  bool seekable_ = false;
  int error_ = 0;
  bool wasInterrupted_ = false;
  size_t frameBytes_ = 0;
  av::Owned<AVBufferPool> pool_;
  PooledRead pooledRead_;
  av::Owned<AVIOContext> io_;
};

}  // namespace rdv
