// Reads the packets of an input with libavformat, for Source. It opens a file, a pipe or an image sequence, picks the
// main video stream, and corrects the timestamps of edit lists.
//
// Much of it looks for damage, because a user may delete a source once it is stored, and FFmpeg's demuxers pass over
// most truncation in silence. The evidence comes from FFmpeg's log (DemuxerLog), from each packet (`checkPacket`), and
// from the container's own length fields (framing/walker.h) once the input ends (`checkEnd`).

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

class SourceDemuxer {
 public:
  // Throws ErrorKind::kFailed if the input cannot be opened or has no video stream. Damage is reported to `errors`,
  // which must outlive the demuxer.
  SourceDemuxer(const std::string& path, const SourceOptions& options, av::ErrorWatch& errors,
                std::vector<std::string>& warnings);
  SourceDemuxer(const SourceDemuxer&) = delete;
  SourceDemuxer& operator=(const SourceDemuxer&) = delete;
  ~SourceDemuxer() = default;

  [[nodiscard]] AVFormatContext& container() const { return *container_; }
  [[nodiscard]] AVStream& video() const { return *video_; }
  [[nodiscard]] SourceHints hints() const;
  // Returns the end of the video in its time base, for containers in which that may differ from the end of the last
  // packet. FFmpeg 5 stores the duration of a Matroska file's last frame only in a tag, and an AVI file ends with empty
  // chunks if the screen was idle. The value is final only after the last read. Before the first read, it only tells
  // whether to expect one.
  [[nodiscard]] std::optional<int64_t> statedEnd() const;
  // Returns what the container states but FFmpeg does not hand over: "loop_count" is a little-endian u32 with the
  // number of plays (0 is for ever), and "frame_cropping" has the layout of AV_PKT_DATA_FRAME_CROPPING.
  [[nodiscard]] SideData containerSideData() const;
  // Returns whether the container has chapters that FFmpeg does not list.
  [[nodiscard]] bool dropsChapters() const;

  // Reads the next complete packet of any stream. Returns false at the end, after a fatal error, or when interrupted.
  bool read(AVPacket& packet);
  [[nodiscard]] bool interrupted() const { return interrupted_ || (file_ && file_->wasInterrupted()); }
  // Throws ErrorKind::kFailed if a read from the operating system has failed.
  void throwIfReadFailed() const;
  // For an image sequence, puts the name of the damaged image before a decoder's message.
  [[nodiscard]] std::string prefixDamagedImage(const std::string& message) const;

 private:
  [[nodiscard]] bool isFormat(std::string_view format) const { return container_->iformat->name == format; }
  void openFile(const std::string& path, const SourceOptions& options, Tags settings);
  void openSequence(const std::string& pattern, Tags settings, std::vector<std::string>& warnings);
  void open(const std::string& url, const AVInputFormat* format, const Tags& settings);
  void findStreams();
  void findVideo();
  // Returns false for a packet that is incomplete and must be dropped.
  bool checkPacket(const AVPacket& packet);
  bool readImage(AVPacket& packet);
  void trackProgress(const AVPacket& packet);
  // Reports any sign that the input ended early. `result` is the error that av_read_frame returned.
  void checkEnd(int result);
  [[nodiscard]] framing::MovieBox movieBox() const;

  av::ErrorWatch* errors_;
  DemuxerLog log_;
  std::function<bool()> shouldStop_;
  std::optional<InputFile> file_;  // exactly one of these two is set
  std::optional<ImageSequence> sequence_;
  // FFmpeg copies the interrupt callback into each file that a playlist opens, so this must outlive the container.
  ProbeDeadline probeDeadline_;
  av::Owned<AVFormatContext> container_;
  AVStream* video_ = nullptr;
  EditLists editLists_;
  std::optional<int64_t> lastVideoDts_;
  double secondsReached_ = 0;      // the latest end of any packet
  size_t imagesBeforeDamage_ = 0;  // the number of images read before any damage was known
  bool imageUnreadable_ = false;   // the first damage was found in reading an image, not in decoding one
  int rawFrameBytes_ = 0;          // 0 if the video is compressed
  int64_t endOfPacket_ = 0;        // the file offset after the latest packet
  bool interrupted_ = false;
};

}  // namespace rdv
