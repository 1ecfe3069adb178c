#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/tracks/packet_spool.h"
#include "media/tracks/track_cutter.h"
#include "pipeline/edit/part_times.h"
#include "pipeline/edit/picture_edit.h"
#include "pipeline/edit/tick_filter.h"
#include "pipeline/edit/track_editor.h"
#include "pipeline/edit/track_filter.h"

// Cuts a recording to a selection while it is read. Both kinds of Input drive a Cutter. "The part" is what it keeps,
// and "the origin" is the timestamp of the input's first frame. docs/sound.md says how each kind of track is cut.
//
// A frame shows until the next one starts, so near the ends of the part the caller holds a frame back until it has read
// the next (see `needsNext`). A file may store a track's packets well before or after their pictures, and a range of
// frame numbers does not tell its times in advance. Packets therefore wait in a queue for each track, until the frames
// have shown whether they lie in the part.
namespace rdv {

struct CutOptions {
  Selection selection;
  TrackFilter tracks;
  bool storedTimes = false;           // frames keep their own times, even where the part begins or ends inside them
  std::optional<Rational> shownRate;  // see InputOptions::shownRate
  PictureEdit picture;
};

// Applies a selection to one pass over an input. It says which frames are wanted, and cuts the tracks and chapters to
// the span in which those frames show. It closes the selection's gaps in all of them. For a PictureEditor, it gives
// each frame its masks.
class Cutter {
 public:
  Cutter(const CutOptions& options, Metadata metadata);

  [[nodiscard]] const Selection& selection() const { return selection_; }
  // Returns the metadata of the part. It is final after `setOrigin`, and after `setSpan` if `needsSpan` was true.
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  // Returns whether any track other than an attachment is kept.
  [[nodiscard]] bool keepsPackets() const { return !tracks_.empty(); }

  // Sets the timestamp of the input's first frame. Later calls change nothing.
  void setOrigin(int64_t pts, const VideoDescription& video);
  [[nodiscard]] Nanoseconds sinceOrigin(int64_t pts, Rational timeBase) const;

  // Returns whether the part is chosen by frame numbers, so that only reading can tell when it begins and ends.
  [[nodiscard]] bool lacksSpan() const { return isCut() && !spanKnown_; }
  // Returns whether such a part also has chapters or timecodes, which must be cut before the first frame is delivered.
  [[nodiscard]] bool needsSpan() const;
  // Sets the span that an earlier pass has found. Without one, those chapters and timecodes are left out.
  void setSpan(std::optional<TimeSpan> span);
  // Returns the span of the part, which is final after `finish`.
  [[nodiscard]] TimeSpan span() const { return span_; }

  // Returns whether this frame or an earlier one lies after the selection. Such a frame goes to `notePastFrame`, and
  // any other to `selectFrame`.
  [[nodiscard]] bool isPast(const Frame& frame) const {
    return closed_ || selection_.isPast(frame.number, frame.start);
  }
  // Returns whether `selectFrame` needs the start of the next frame to decide on this one or to trim it.
  [[nodiscard]] bool needsNext(const Frame& frame) const;
  // Returns whether the frame is wanted, and fits its times to the part if so. Call it once for each frame, in order.
  bool selectFrame(Frame& frame, std::optional<Nanoseconds> next);
  // With a `shownRate`, each wanted frame then goes to `needsPixels`, which is TickFilter::needs. It needs `next` even
  // where `selectFrame` does not.
  [[nodiscard]] bool filtersTicks() const { return tickFilter_.has_value(); }
  bool needsPixels(const Frame& frame, std::optional<Nanoseconds> next);
  [[nodiscard]] int64_t hiddenPictures() const { return tickFilter_ ? tickFilter_->hiddenPictures() : 0; }
  // Tells the cutter that a seek has skipped the frames before this time.
  void skipTo(Nanoseconds start);
  // Takes a frame that lies after the selection. Returns true once no packet of the part is expected any more.
  bool notePastFrame(const Frame& frame);

  // `offer` queues a packet. `release` cuts the queued packets whose place relative to the part is known, and gives
  // those that are kept to the callback, with their new track numbers.
  void offer(TrackPacket packet);
  void release(const PacketCallback& callback);
  // Releases all remaining packets. Call it at the end of the input or of the selection.
  void finish(const PacketCallback& callback);

  void warn(std::string line) { warnings_.push_back(std::move(line)); }
  std::vector<std::string> takeWarnings();
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const PictureEdit& pictureEdit() const { return picture_; }
  // After `finish`, returns a remark such as "it ends at 12.000 s, with frame 359". The text is empty if reading
  // stopped before the end of the input.
  [[nodiscard]] std::string endText() const;

 private:
  struct CutTrack {
    uint32_t number = 0;                  // the track's number in the part
    Rational timeBase;                    // the track's time base in the input
    std::unique_ptr<TrackCutter> cutter;  // null where the whole input is taken
    PacketSpool waiting;
    Nanoseconds reached = TimeSpan::kEarliest;  // the time of the latest packet that was offered
  };

  [[nodiscard]] bool isCut() const { return !selection_.whole() && selection_.contiguous(); }
  // Returns false if the track is left out.
  bool addTrack(Track& track, size_t index);
  void describePart();
  void assignMasks(Frame& frame, TimeSpan shown);
  void fit(Frame& frame, Nanoseconds start, std::optional<Nanoseconds> next);
  PacketCallback numbered(const CutTrack& track, const PacketCallback& callback) const;

  Selection typed_;      // the selection as the user gave it
  Selection selection_;  // the same, with a margin for the rounding of typed times
  bool storedTimes_;
  PictureEdit picture_;
  std::shared_ptr<TrackEdit> edit_;
  std::shared_ptr<const std::vector<Region>> masks_;  // of the last wanted frame
  Metadata metadata_;
  std::vector<std::optional<size_t>> routes_;  // maps the input's track numbers to indices in `tracks_`
  std::vector<CutTrack> tracks_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
  std::optional<Nanoseconds> origin_;
  Rational frameRate_;
  int64_t timecodeFrames_ = 0;  // the number of frames by which the part starts later than the input
  FrameClipper clipper_;
  std::optional<TickFilter> tickFilter_;
  TimeSpan span_;
  bool spanKnown_;
  bool begun_ = false;       // whether a frame has been wanted
  Nanoseconds horizon_ = 0;  // The frames before this time, counted from the origin, have been decided on.
  Nanoseconds end_ = 0;      // the end of the last of those frames
  int64_t frames_ = 0;
  bool closed_ = false;  // whether a frame has been past the selection
};

}  // namespace rdv
