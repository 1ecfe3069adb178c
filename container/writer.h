#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "container/index.h"
#include "core/io.h"
#include "core/packet.h"
#include "core/stream.h"

// The muxer for .rdv files (docs/format/container.md). Whatever encodes, records, joins or salvages a recording writes
// it through Writer, which takes frames that are already compressed.
namespace rdv {

// Writes an .rdv file in one pass. Frames and track packets are read back in the order given, except that track packets
// given before the first frame are stored after it. A call throws ErrorKind::kFailed if the format cannot hold its
// arguments. Once the sink has thrown, every call throws. The destructor writes nothing, so without finish() the file
// stays unfinished.
class Writer {
 public:
  // The sink must outlive the writer.
  Writer(ByteSink& sink, const Metadata& metadata);
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  // Call this before the first frame, and whenever either value changes. The frame after a change must be a key frame.
  void describe(CodecId codec, const VideoDescription& video);

  // Any timestamps are allowed: they may be negative, be equal or go backwards. `wallClock` is stored only where it
  // does not follow from the frames before, as after a pause, a cut, a suspension of the machine or a setting of its
  // clock.
  void writeFrame(const Packet& packet, FrameTime time, const FrameExtras& extras = {},
                  std::optional<int64_t> wallClock = std::nullopt);
  void writeTrackPacket(const TrackPacket& packet);

  // Starts a new part with the next frame, which must be a key frame and was captured at `wallClock`. Call it for each
  // recording in a join, or if the time is known only with the first frame.
  void startPart(std::optional<int64_t> wallClock);

  // Hands everything written so far to the sink, including pending repeats, so that a reader can see it.
  void flush();
  // Writes the index and flushes. A file needs at least one frame.
  void finish(const Origin& origin = {});

  // Both include what is still buffered.
  [[nodiscard]] uint64_t bytes() const;
  [[nodiscard]] int64_t frames() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
