// Finds the damage that FFmpeg's demuxers only log, for SourceDemuxer. Some of it is logged below the level of an
// error, and some on the contexts that a playlist makes for its files, so an ErrorWatch alone would miss it. This
// matches the text of those messages. The log is also the only place where FFmpeg names a playlist's files, so they are
// checked for truncation from here.

#pragma once

#include <set>
#include <string>
#include <string_view>

#include "media/ffmpeg/av.h"
#include "media/ffmpeg/demuxer_listener.h"
#include "media/ffmpeg/error_watch.h"

namespace rdv {

class DemuxerLog final : public av::DemuxerListener {
 public:
  explicit DemuxerLog(av::ErrorWatch& errors) : errors_(&errors) {}

  // From now on, each local file that FFmpeg opens is scanned for truncation.
  void enableFileChecks() { checksOpenedFiles_ = true; }
  // FFmpeg finds the length of a transport stream by reading from an arbitrary byte near its end, where it may take
  // data for a packet's header. It then reads the file from the start again, so nothing that it logs meanwhile counts.
  void setIgnoring(bool ignoring) { ignoring_ = ignoring; }
  void onMessage(const AVFormatContext& container, int level, std::string_view line) override;
  void onInvalidSize(std::string_view line) override;
  // Throws an error that names the limits if FFmpeg has refused a picture as too large.
  void throwIfPictureRefused() const;

 private:
  void checkFile(std::string_view url);

  av::ErrorWatch* errors_;
  int64_t refusedWidth_ = 0;
  int64_t refusedHeight_ = 0;
  bool checksOpenedFiles_ = false;
  bool ignoring_ = false;
  std::set<std::string> checkedFiles_;
};

}  // namespace rdv
