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

// A file, a FIFO or standard input ("-") as FFmpeg's demuxers read it. The name never reaches FFmpeg's protocols.
class InputFile {
 public:
  // The last two arguments are as in SourceOptions.
  InputFile(const std::string& path, std::function<bool()> interrupted, std::vector<uint8_t> prefix = {});
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() = default;

  [[nodiscard]] AVIOContext* io() const { return io_.get(); }
  [[nodiscard]] std::optional<uint64_t> size() const { return size_; }  // of a regular file
  [[nodiscard]] int error() const { return error_; }                    // the number of a failed read, or 0
  [[nodiscard]] bool gaveUp() const { return gaveUp_; }                 // a read was interrupted

  // Of a pipe, it is known once the end has been read.
  [[nodiscard]] std::optional<uint64_t> length() const { return seekable_ ? size_ : streamLength_; }

  // Makes a pipe answer 0 when asked for its size. The APNG demuxer gives up on a looping animation without an answer.
  void answerSizeRequests() { io_->seek = onSeek; }
  // Bare frames have no container, whatever their first bytes look like.
  void skipScanning() { scanner_.finish(0); }
  // Makes sure that `facts` has all that precedes the first frame. Of a pipe it has what has been read so far.
  void scanHeaders();
  [[nodiscard]] const framing::Facts& facts() const { return scanner_.facts(); }
  // Says how the input is incomplete, if it is cut short or still being written. Call it when FFmpeg has read all that
  // it wants. It completes `facts`.
  std::optional<std::string> findDamage();

  // Demuxers allocate each packet anew, and faulting in the pages of a raw frame costs more than reading it. After
  // this call, the one long read that fills such a packet goes to a recycled buffer instead. It suits only demuxers
  // that never look into a packet, and `claim` must see every packet.
  void poolFrames(size_t frameBytes);
  // Makes whole the packet that was read last.
  void claim(AVPacket& packet);

 private:
  struct Diversion {
    av::Owned<AVBufferRef> buffer;
    uint8_t* target = nullptr;  // where the demuxer wanted the bytes
    size_t offset = 0;          // where they are in the buffer
    size_t bytes = 0;
  };

  static int onRead(void* self, uint8_t* to, int size);
  static int64_t onSeek(void* self, int64_t offset, int whence);
  bool scanMore();
  bool waitForData();
  ssize_t takePrefix(uint8_t* to, size_t size);
  size_t readSome(uint8_t* to, size_t size);
  size_t readInPieces(uint8_t* to, size_t size) const;
  [[nodiscard]] bool isRestOfFrame(const uint8_t* to, size_t size) const;
  size_t divert(uint8_t* to, size_t size);

  Descriptor descriptor_;
  std::function<bool()> interrupted_;
  std::vector<uint8_t> prefix_;
  std::optional<uint64_t> size_;
  struct stat status_ {};  // when it was opened
  framing::Scanner scanner_;
  uint64_t streamedBytes_ = 0;  // of an input that is not seekable
  std::optional<uint64_t> streamLength_;
  bool seekable_ = false;
  int error_ = 0;
  bool gaveUp_ = false;
  size_t frameBytes_ = 0;
  av::Owned<AVBufferPool> pool_;
  Diversion diversion_;
  av::Owned<AVIOContext> io_;
};

}  // namespace rdv
