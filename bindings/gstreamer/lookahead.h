#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "container/reader.h"
#include "core/track/sound_placer.h"

namespace rdv::gst {

// A packet of sound or subtitles with its times, in nanoseconds since the first frame.
struct TimedPacket {
  std::vector<uint8_t> data;
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  Nanoseconds playedStart = 0;  // These two leave out hidden samples.
  Nanoseconds playedEnd = 0;
  bool hidden = false;  // It is decoded only for the sake of later packets.
};

// A second reader of the file, which runs ahead of the decoder and decodes nothing. It tells when the next frame
// starts, and hands out the tracks' packets by their time, wherever the file stores them.
class Lookahead {
 public:
  // Borrows the source. Only the packets of `tracks` are kept. `origin` is the first frame's timestamp.
  Lookahead(ByteSource& source, const std::vector<size_t>& tracks, Nanoseconds origin);

  // Goes to this frame, and to the packets that are needed from `time` on.
  void seek(const Index& index, int64_t frame, Nanoseconds time);

  // Returns the start of the frame after this one, unless it is the last or the next is stored too far away. The
  // numbers must rise from call to call.
  std::optional<Nanoseconds> startAfter(int64_t frame);

  // Returns the track's next packet, which may be later than `time`, or null if none is stored near that time.
  const TimedPacket* peek(size_t track, Nanoseconds time);
  TimedPacket pop(size_t track);
  // Returns the start of the earliest packet that has been read and not handed out.
  [[nodiscard]] std::optional<Nanoseconds> earliestPending() const;

  // Returns the end of the last frame once the whole file has been read.
  [[nodiscard]] std::optional<Nanoseconds> pictureEnd() const {
    return ended_ ? std::optional(latestFrameEnd_) : std::nullopt;
  }
  // Returns how far the file has been read, in bytes.
  [[nodiscard]] uint64_t position() const { return reader_.position(); }

 private:
  struct FrameStart {
    int64_t number = 0;
    Nanoseconds time = 0;
    uint64_t offset = 0;  // of the bytes after the frame
  };
  struct Queue {
    std::optional<SoundPlacer> placer;  // for sound only
    std::deque<TimedPacket> packets;
  };

  void restart(bool atFirstFrame);
  // Returns false at the end of the file, and while too much is waiting to be handed out.
  bool readRecord();
  void addPacket(TrackPacket packet);
  void addSound(PlacedPacket&& sound);
  void enqueue(size_t track, TimedPacket packet);

  Reader reader_;
  Nanoseconds origin_;
  std::map<size_t, Queue> queues_;  // by track
  std::deque<FrameStart> frames_;
  uint64_t queuedBytes_ = 0;
  int64_t passedFrame_ = -1;             // Frames up to this one are not listed,
  Nanoseconds passedTime_ = 0;           // and packets that end well before this time are not kept.
  Nanoseconds latestFrame_ = INT64_MIN;  // the start of the last frame that was read
  Nanoseconds latestFrameEnd_ = 0;
  bool ended_ = false;
};

}  // namespace rdv::gst
