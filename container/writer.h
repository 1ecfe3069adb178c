#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "container/index.h"
#include "core/io.h"
#include "core/packet.h"
#include "core/stream.h"

namespace rdv {

// Writes an .rdv file in one pass. Frames and track packets are read back in the order given, except that packets
// before the first frame follow it. What the format cannot hold is refused with ErrorKind::kFailed. After a sink has
// thrown, every call throws. The destructor writes nothing: without finish() the file is unfinished.
class Writer {
 public:
  // Borrows the sink.
  Writer(ByteSink& sink, const Metadata& metadata);
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  // Comes before the first frame, and whenever either value changes. After a change the next frame is a key frame.
  void describe(CodecId codec, const VideoDescription& video);

  // Times are free: they may be negative, equal or go backwards.
  void writeFrame(const Packet& packet, FrameTime time, const FrameExtras& extras = {});
  void writeTrackPacket(const TrackPacket& packet);

  // Says that the next frame, a key frame, starts another recording and was taken at `wallClock`: for joining, or for
  // a recorder that learns the time only with its first frame.
  void startPart(std::optional<int64_t> wallClock);

  // Hands everything so far to the sink, a pending run of repeats too, so that a reader sees it.
  void flush();
  // Also waits for the disk.
  void sync();
  // Writes the index and flushes. A file needs at least one frame.
  void finish(const Origin& origin = {});

  // Both count what is still buffered.
  [[nodiscard]] uint64_t bytes() const;
  [[nodiscard]] int64_t frames() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
