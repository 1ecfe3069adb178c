#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/tracks/packet_spool.h"
#include "media/tracks/track_cutter.h"
#include "pipeline/edit/part_times.h"

namespace rdv {

// With kNone a job gets only the pictures, without chapters either.
enum class Tracks : uint8_t { kAll, kNoAudio, kNone };

struct CutOptions {
  Selection selection;
  Tracks tracks = Tracks::kAll;
  bool storedTimes = false;  // frames keep their own times, even where the part begins or ends inside them
};

// Applies a selection to one pass over an input. It says which frames are wanted, and cuts the tracks and chapters to
// the span in which those frames show. A file may store a track's packets well before or after their pictures.
class Cutter {
 public:
  Cutter(const CutOptions& options, Metadata metadata);

  [[nodiscard]] const Selection& selection() const { return selection_; }
  // Describes the part. It is final once the origin has been set, and the span too if that is asked for.
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  // Whether any of the tracks that are kept has packets.
  [[nodiscard]] bool keepsPackets() const { return !tracks_.empty(); }

  // Gives the time of the input's first frame. Later calls change nothing.
  void setOrigin(int64_t pts, const VideoDescription& video);
  [[nodiscard]] Nanoseconds sinceOrigin(int64_t pts, Rational timeBase) const;

  // Whether the part is chosen by frame numbers, so that only reading can tell when it begins and ends.
  [[nodiscard]] bool lacksSpan() const { return isCut() && !spanKnown_; }
  // Whether it also has chapters or timecodes, which must be cut before the first frame is given.
  [[nodiscard]] bool needsSpan() const;
  // Gives the span that an earlier pass has found. Without one, those chapters and timecodes are left out.
  void setSpan(std::optional<TimeSpan> span);
  // After `finish`.
  [[nodiscard]] TimeSpan span() const { return span_; }

  // Whether `wants` should be told when the next frame starts.
  [[nodiscard]] bool needsNext(const Frame& frame) const;
  // Is asked once for each frame that is read, in order. It fits the times of a wanted frame to the part.
  bool wants(Frame& frame, std::optional<Nanoseconds> next);
  // Says that the frames before this time are passed over unread.
  void skipTo(Nanoseconds start);
  // Is told of each frame that is past the selection. Returns true once reading on would bring nothing.
  bool passed(const Frame& frame);

  // A packet waits until `release` finds that its fate is known. The callback gets it with its new track number.
  void offer(TrackPacket packet);
  void release(const PacketCallback& callback);
  // At the end of the input or of the selection.
  void finish(const PacketCallback& callback);

  void warn(std::string line) { warnings_.push_back(std::move(line)); }
  std::vector<std::string> takeWarnings();
  // After `finish`: such as "it ends at 12.000 s, with frame 359"; empty if reading stopped before the end.
  [[nodiscard]] std::string endText() const;

 private:
  struct CutTrack {
    uint32_t number = 0;                  // in the part
    Rational timeBase;                    // in the input
    std::unique_ptr<TrackCutter> cutter;  // null where the whole input is taken
    PacketSpool waiting;
    Nanoseconds reached = TimeSpan::kEarliest;
  };

  [[nodiscard]] bool isCut() const { return !selection_.whole() && selection_.contiguous(); }
  void describePart();
  void fit(Frame& frame, Nanoseconds start, std::optional<Nanoseconds> next);
  PacketCallback numbered(const CutTrack& track, const PacketCallback& callback) const;

  Selection typed_;
  Selection selection_;  // with the slack of typed times
  bool storedTimes_;
  Metadata metadata_;
  std::vector<std::optional<size_t>> routes_;  // from the input's tracks to `tracks_`
  std::vector<CutTrack> tracks_;
  std::vector<std::string> warnings_;
  std::optional<Nanoseconds> origin_;
  Rational frameRate_;
  int64_t timecodeFrames_ = 0;  // by which the part starts later than the input
  FrameClipper clipper_;
  TimeSpan span_;
  bool spanKnown_;
  bool begun_ = false;       // a frame has been wanted
  Nanoseconds horizon_ = 0;  // the frames before this time, counted from the origin, have been judged
  Nanoseconds end_ = 0;      // of the last of those frames
  int64_t frames_ = 0;
  bool closed_ = false;  // a frame was past the selection
};

}  // namespace rdv
