#pragma once

#include <memory>
#include <string>

#include "core/stream.h"

// Decodes text subtitles to plain text, for the player.
namespace rdv {

// Returns whether each packet of the track is a text of its own, and this FFmpeg can decode it.
bool isTextSubtitles(const Track& track);

class SubtitleDecoder {
 public:
  // Throws ErrorKind::kFailed unless the track has text subtitles.
  explicit SubtitleDecoder(const Track& track);
  SubtitleDecoder(const SubtitleDecoder&) = delete;
  SubtitleDecoder& operator=(const SubtitleDecoder&) = delete;
  ~SubtitleDecoder();

  // Returns the packet's lines without their styles, or an empty text if it cannot be decoded. Packets may come in any
  // order.
  std::string decode(const TrackPacket& packet);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
