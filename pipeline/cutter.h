#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/stream.h"
#include "pipeline/frame.h"
#include "pipeline/selection.h"

namespace rdv {

enum class Tracks : uint8_t { kAll, kNoAudio, kNone };

// Applies a selection to one pass over an input: says which frames are wanted, and keeps the audio and subtitles that
// go with them, which a file may store well before or after their pictures.
class Cutter {
 public:
  using Emit = std::function<void(TrackPacket&&)>;

  Cutter(Selection selection, Tracks tracks, Metadata metadata);

  [[nodiscard]] const Selection& selection() const { return selection_; }
  // With only the tracks that are kept.
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }

  // Gives the time of the input's first frame. Later calls change nothing.
  void setOrigin(int64_t pts, Rational timeBase);
  [[nodiscard]] Nanoseconds sinceOrigin(int64_t pts, Rational timeBase) const;

  // Asked once for each frame that is read, in order. `next` is when the next frame starts, if that is known.
  bool wants(const Frame& frame, std::optional<Nanoseconds> next);
  // Told of each frame that is past the selection. True once reading on would bring nothing.
  bool passed(const Frame& frame);

  // `emit` gets the packets that are kept, with their new track numbers, as soon as their fate is known.
  void offer(TrackPacket packet, const Emit& emit);
  void release(const Emit& emit);
  // At the end of the input or of the selection.
  void finish(const Emit& emit);

  std::vector<std::string> takeWarnings();
  // After `finish`: such as "it ends at 12.000 s, with frame 359"; empty if reading stopped before the end.
  [[nodiscard]] std::string endText() const;

 private:
  struct Waiting {
    TrackPacket packet;
    Nanoseconds start = 0;
    Nanoseconds lastMoment = 0;  // a packet belongs to a part that begins no later than this
  };

  Selection selection_;
  Metadata metadata_;
  std::vector<std::optional<uint32_t>> newNumbers_;  // by the input's track
  std::vector<Nanoseconds> reached_;                 // by kept track
  std::vector<Waiting> waiting_;
  std::vector<std::string> warnings_;
  std::optional<Nanoseconds> origin_;
  std::optional<Nanoseconds> begin_;  // of the part
  Nanoseconds horizon_ = 0;           // the frames before this time have been judged
  Nanoseconds end_ = 0;               // of the last of those frames
  int64_t frames_ = 0;
  bool closed_ = false;  // `horizon_` is the part's end
};

}  // namespace rdv
