#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/av.h"
#include "media/error_watch.h"
#include "media/image_sequence.h"
#include "media/input_file.h"
#include "media/probe_deadline.h"
#include "media/source.h"

namespace rdv {

// The packets of an input that has a video stream. Damage goes to `errors`, and remarks to `warnings`.
class Demuxer {
 public:
  Demuxer(const std::string& path, const SourceOptions& options, av::ErrorWatch& errors,
          std::vector<std::string>& warnings);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;
  ~Demuxer() = default;

  [[nodiscard]] AVFormatContext& container() const { return *container_; }
  [[nodiscard]] AVStream& video() const { return *video_; }
  [[nodiscard]] SourceHints hints() const;
  // When the video of a Matroska file ends, in its time base. FFmpeg 5 stores the last frame's duration nowhere else.
  [[nodiscard]] std::optional<int64_t> statedEnd() const;

  // False at the end, whatever its reason.
  bool read(AVPacket& packet);
  [[nodiscard]] bool interrupted() const { return interrupted_ || (file_ && file_->gaveUp()); }
  // Throws if the system failed to read.
  void checkReads() const;

 private:
  [[nodiscard]] bool is(std::string_view format) const { return container_->iformat->name == format; }
  void openFile(const std::string& path, const SourceOptions& options, Tags settings);
  void openSequence(const std::string& pattern, Tags settings, std::vector<std::string>& warnings);
  void open(const std::string& url, const AVInputFormat* format, const Tags& settings);
  void findVideo();
  bool isWhole(const AVPacket& packet);
  bool readImage(AVPacket& packet);

  av::ErrorWatch* errors_;
  std::function<bool()> shouldStop_;
  std::optional<InputFile> file_;
  std::optional<ImageSequence> sequence_;
  // FFmpeg copies the interrupt callback into each file that a playlist opens, so this must outlive the container.
  ProbeDeadline probeDeadline_;
  av::Owned<AVFormatContext> container_;
  AVStream* video_ = nullptr;
  int rawFrameBytes_ = 0;    // if the video is not compressed
  int64_t endOfPacket_ = 0;  // the position after the last one
  bool interrupted_ = false;
};

}  // namespace rdv
