// The subtitles of the recording that plays. FrameIndexer adds their packets as it meets them, in any order, and the
// window looks them up. All are kept, so a seek into the middle of one finds it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "media/tracks/subtitle_decoder.h"
#include "stream/playback/frame_table.h"

namespace rdv::player {

class Subtitles {
 public:
  struct Shown {
    std::string text;                  // Newlines separate its lines, which may hold any other bytes.
    std::optional<Nanoseconds> until;  // when the text changes next, if that is known
  };

  // Borrows the table. Tracks that cannot be decoded to text are left out.
  Subtitles(const FrameTable& frameTable, const Metadata& metadata);

  // These two are for the indexing thread. `add` ignores the packets of other tracks.
  void add(const TrackPacket& packet);
  // Drops what belongs to the part of a long pipe that the table has discarded.
  void forgetDiscarded();

  // The rest is for the main thread.
  [[nodiscard]] bool empty() const { return tracks_.empty(); }
  // Returns the chosen track, or null if subtitles are off. At first it is the default track, or else the first.
  [[nodiscard]] const Track* track() const { return chosen_ < tracks_.size() ? &tracks_[chosen_].track : nullptr; }
  // Chooses the next track, and none after the last.
  void nextTrack() { chosen_ = (chosen_ + 1) % (tracks_.size() + 1); }
  // The time counts from the first frame.
  [[nodiscard]] Shown at(Nanoseconds time) const;

 private:
  struct Cue {
    Nanoseconds end = 0;
    std::string text;

    [[nodiscard]] size_t bytes() const;
    bool operator==(const Cue&) const = default;
  };

  struct TextTrack {
    uint32_t index = 0;  // among all tracks
    Track track;
    std::unique_ptr<SubtitleDecoder> decoder;
    std::multimap<Nanoseconds, Cue> cues;  // by their start, on the time line of the file
    Nanoseconds longest = 0;               // No cue lasts longer.
  };

  const FrameTable& frameTable_;
  std::vector<TextTrack> tracks_;
  size_t chosen_ = 0;
  mutable std::mutex mutex_;  // It guards the cues and their lengths.
  size_t bytes_ = 0;          // of all cues
};

}  // namespace rdv::player
