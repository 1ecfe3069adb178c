#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/error.h"
#include "media/ffmpeg/av.h"
#include "media/ffmpeg/error_watch.h"

// A thin wrapper of FFmpeg's muxers for Sink. It does the I/O, keeps timestamps rising, and turns failures into errors.
namespace rdv {

class Muxer {
 public:
  // `name` is FFmpeg's name for the muxer. The descriptor is borrowed. Without one the output is discarded, which
  // serves to test whether the muxer accepts a stream.
  Muxer(const char* name, std::optional<int> descriptor);
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;
  ~Muxer();

  [[nodiscard]] AVFormatContext& container() const { return *container_; }
  AVStream& addStream(const AVCodecParameters& parameters, Rational timeBase);
  // Makes MP4 or MOV playable before all of it has arrived. Output that cannot seek is written in fragments. With
  // `alsoInFile`, a regular file is rewritten at the end with its index in front ("faststart").
  void putIndexFirst(bool alsoInFile);
  // Writes the header. The muxer may choose other time bases for the streams.
  void start();
  // Consumes the packet, whose times are in its stream's time base. Timestamps that do not rise, or are negative
  // without `allowNegative`, move forward as far as needed. Returns whether the decoding time had to move.
  bool write(AVPacket& packet, bool allowNegative);
  // Returns the presentation time with which the last packet was written.
  [[nodiscard]] int64_t lastPts() const { return lastPts_; }
  void finish();

 private:
  static int onWrite(void* self, av::WrittenByte* from, int size);
  static int64_t onSeek(void* self, int64_t offset, int whence);
  // Throws if I/O has failed, or else if `result` is one of FFmpeg's error codes.
  void check(int result) const;

  std::optional<int> descriptor_;
  uint64_t position_ = 0;
  uint64_t end_ = 0;                             // the size of the output so far
  std::optional<Error> ioError_;                 // set once a write or a seek has failed
  bool open_ = false;                            // between the header and the trailer
  std::vector<std::optional<int64_t>> lastDts_;  // for each stream
  int64_t lastPts_ = 0;
  av::ErrorWatch errorWatch_;
  av::Owned<AVIOContext> io_;
  av::Owned<AVFormatContext> container_;
};

}  // namespace rdv
