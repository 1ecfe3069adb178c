#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/error.h"
#include "media/ffmpeg/av.h"
#include "media/ffmpeg/error_watch.h"

namespace rdv {

// One of FFmpeg's muxers on a borrowed descriptor, or on nothing, to try whether it accepts a stream.
class Muxer {
 public:
  Muxer(const char* name, std::optional<int> descriptor);
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;
  ~Muxer();

  [[nodiscard]] AVFormatContext& container() const { return *container_; }
  AVStream& addStream(const AVCodecParameters& parameters, Rational timeBase);
  // For MP4 and MOV, which go to a pipe in fragments. With `alsoInFile`, a file is rewritten at its end so that it can
  // play while it downloads.
  void putIndexFirst(bool alsoInFile);
  // Writes the header. The muxer may choose other time bases for the streams.
  void start();
  // Takes the packet, whose times are in its stream's time base, and moves them forward as far as the muxer demands.
  // Returns whether it had to.
  bool write(AVPacket& packet, bool allowNegative);
  // The presentation time that the last packet got.
  [[nodiscard]] int64_t lastPts() const { return lastPts_; }
  void finish();

 private:
  static int onWrite(void* self, av::WrittenByte* from, int size);
  static int64_t onSeek(void* self, int64_t offset, int whence);
  void check(int result) const;

  std::optional<int> descriptor_;
  uint64_t position_ = 0;
  uint64_t end_ = 0;
  std::optional<Error> ioError_;  // set once a write or a seek has failed
  bool open_ = false;             // between the header and the trailer
  std::vector<std::optional<int64_t>> lastDts_;
  int64_t lastPts_ = 0;
  av::ErrorWatch log_;
  av::Owned<AVIOContext> io_;
  av::Owned<AVFormatContext> container_;
};

}  // namespace rdv
