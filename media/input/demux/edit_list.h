// Corrects the timestamps of MP4 and MOV tracks that have an edit list, for SourceDemuxer.
//
// An edit list plays chosen spans of a track one after another. FFmpeg's demuxer returns the right packets for each
// edit, but moves the first visible one to the edit's start, even if the edit starts inside an earlier packet. Audio
// and video then drift apart by up to a packet or a frame.
//
// This code therefore computes each packet's time afresh. It finds the packet by its file offset in the track's sample
// table, which gives its media time: its time in the unedited track. It follows which edit the packets belong to, and
// adds that edit's offset from media time to movie time.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "media/ffmpeg/av.h"
#include "media/input/framing/boxes.h"

namespace rdv {

// One entry of a track's sample table. In MP4's terms a sample is a packet. Its times are media times.
struct MediaSample {
  int64_t position = 0;  // the file offset
  int64_t dts = 0;
  int64_t duration = 0;
};

// Corrects the packets of one track.
class EditedTrack {
 public:
  EditedTrack(const AVStream& stream, std::span<const framing::Edit> edits, AVRational movieTimeBase,
              std::vector<MediaSample> samples);

  // Call it for all of the track's packets, in the order in which FFmpeg returns them.
  void correct(AVPacket& packet);

 private:
  // One edit, with all times in the stream's time base.
  struct Span {
    int64_t mediaStart = 0;
    int64_t mediaEnd = 0;
    int64_t start = 0;  // in the movie
    int64_t end = 0;
    bool empty = false;  // the edit is a gap, and plays nothing
  };

  void correctAudio(AVPacket& packet, const MediaSample& sample);
  void correctVideo(AVPacket& packet, const MediaSample& sample);

  const AVStream* stream_;
  std::vector<Span> spans_;
  std::vector<MediaSample> samples_;  // sorted by position
  size_t spanIndex_ = 0;
  std::optional<int64_t> nextDts_;  // the media time of the packet that would continue the current span
  bool spanEnded_ = false;
  int64_t lastShownDts_ = INT64_MIN;
};

// Corrects all tracks of a file that need it, and leaves the packets of the others alone.
class EditLists {
 public:
  EditLists() = default;
  // `movieBox` holds the file's "moov" box, and is empty for any other container.
  EditLists(const AVFormatContext& container, std::span<const uint8_t> movieBox);

  // In an audio track with several edits, a packet gets the time of its first sample, even if that sample is hidden. A
  // packet that is wholly hidden gets AV_PKT_FLAG_DISCARD, and one that is partly hidden gets AV_PKT_DATA_SKIP_SAMPLES.
  void correct(AVPacket& packet);

 private:
  std::map<int, EditedTrack> tracks_;  // keyed by stream index
};

}  // namespace rdv
