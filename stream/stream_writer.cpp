#include "stream/stream_writer.h"

namespace rdv {

void StreamWriter::write(const PacketBatch& batch) {
  if (batch.video && batch.video != video_) {
    video_ = batch.video;
    writer_.describe(batch.codec, *video_);
  }
  for (const PacketBatch::Entry& entry : batch.entries) {
    if (entry.track) {
      writer_.writeTrackPacket(*entry.track);
    } else {
      const Frame& frame = entry.frame;
      writer_.writeFrame(batch.packetOf(entry), frame.time, frame.extras, frame.wallClock);
    }
  }
}

}  // namespace rdv
