#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/ffmpeg/av.h"
#include "media/ffmpeg/error_watch.h"
#include "media/input/demux/demuxer_log.h"
#include "media/input/demux/edit_list.h"
#include "media/input/demux/image_sequence.h"
#include "media/input/demux/input_file.h"
#include "media/input/demux/probe_deadline.h"
#include "media/input/source_options.h"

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
  // Returns when the video ends, in its time base, where that may differ from the end of its last packet. FFmpeg 5
  // stores the duration of a Matroska file's last frame only in a tag, and an AVI file ends with empty chunks if its
  // screen was idle. A value at the start means that there may be one at the end, when it must be asked for again.
  [[nodiscard]] std::optional<int64_t> statedEnd() const;
  // Returns what the container states but FFmpeg does not hand over: "loop_count" is a little-endian u32 with the
  // number of plays (0 is for ever), and "frame_cropping" has the layout of AV_PKT_DATA_FRAME_CROPPING.
  [[nodiscard]] SideData containerSideData() const;
  // Whether the container has chapters that FFmpeg does not give.
  [[nodiscard]] bool dropsChapters() const;

  // False at the end, whatever its reason.
  bool read(AVPacket& packet);
  [[nodiscard]] bool interrupted() const { return interrupted_ || (file_ && file_->gaveUp()); }
  // Throws if the system failed to read.
  void checkReads() const;
  // Puts the name of the bad image of a sequence before a decoder's message.
  [[nodiscard]] std::string locateDamage(const std::string& message) const;

 private:
  [[nodiscard]] bool is(std::string_view format) const { return container_->iformat->name == format; }
  void openFile(const std::string& path, const SourceOptions& options, Tags settings);
  void openSequence(const std::string& pattern, Tags settings, std::vector<std::string>& warnings);
  void open(const std::string& url, const AVInputFormat* format, const Tags& settings);
  void findStreams();
  void findVideo();
  bool isWhole(const AVPacket& packet);
  bool readImage(AVPacket& packet);
  void noteProgress(const AVPacket& packet);
  void checkEnd(int result);
  [[nodiscard]] framing::MovieBox movieBox() const;

  av::ErrorWatch* errors_;
  DemuxerLog log_;
  std::function<bool()> shouldStop_;
  std::optional<InputFile> file_;
  std::optional<ImageSequence> sequence_;
  // FFmpeg copies the interrupt callback into each file that a playlist opens, so this must outlive the container.
  ProbeDeadline probeDeadline_;
  av::Owned<AVFormatContext> container_;
  AVStream* video_ = nullptr;
  EditLists editLists_;
  std::optional<int64_t> lastVideoDts_;
  double secondsReached_ = 0;      // the latest end of any packet
  size_t imagesBeforeDamage_ = 0;  // that had been read when no damage was known yet
  bool imageUnreadable_ = false;   // the first damage was found in reading an image, not in decoding one
  int rawFrameBytes_ = 0;          // if the video is not compressed
  int64_t endOfPacket_ = 0;        // the position after the last one
  bool interrupted_ = false;
};

}  // namespace rdv
