#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "media/ffmpeg/av.h"
#include "media/input/framing/boxes.h"

// An MP4 or MOV edit list shows chosen spans of a track one after another. FFmpeg's demuxer gives the right packets for
// each edit, but moves the first one that shows to the edit's start, even if the edit starts inside an earlier packet.
// Sound and picture then drift apart by up to a packet or a frame. This file computes each packet's time afresh, from
// its time in the unedited track.
namespace rdv {

// Where a packet lies in the file, and when it is decoded in the unedited track.
struct UneditedSample {
  int64_t position = 0;
  int64_t dts = 0;
  int64_t duration = 0;
};

class EditedTrack {
 public:
  EditedTrack(const AVStream& stream, std::span<const framing::Edit> edits, AVRational movieTimeBase,
              std::vector<UneditedSample> samples);

  // Takes the track's packets in the order in which FFmpeg gives them.
  void correct(AVPacket& packet);

 private:
  // All in the stream's time base.
  struct Span {
    int64_t mediaStart = 0;
    int64_t mediaEnd = 0;
    int64_t start = 0;  // in the movie
    int64_t end = 0;
    bool empty = false;
  };

  void correctSound(AVPacket& packet, const UneditedSample& sample);
  void correctVideo(AVPacket& packet, const UneditedSample& sample);

  const AVStream* stream_;
  std::vector<Span> spans_;
  std::vector<UneditedSample> samples_;  // by position
  size_t span_ = 0;
  std::optional<int64_t> nextDts_;  // in the unedited track, of the packet that would continue the current span
  bool spanEnded_ = false;
  int64_t lastShownDts_ = INT64_MIN;
};

class EditLists {
 public:
  EditLists() = default;
  // `movieBox` is empty for any other container.
  EditLists(const AVFormatContext& container, std::span<const uint8_t> movieBox);

  // A sound packet of a track with several edits gets the time of its first sample, whether or not that is hidden. If
  // all of it is hidden it has AV_PKT_FLAG_DISCARD, and if a part is, AV_PKT_DATA_SKIP_SAMPLES counts that part.
  void correct(AVPacket& packet);

 private:
  std::map<int, EditedTrack> tracks_;  // by stream
};

}  // namespace rdv
