// Reads the packets of one audio track, from any time on. The browser decodes them (src/worker/sound_decoder.ts), and
// the core's SoundPlacer then says where their samples go, so that they play where the tools put them.
#pragma once

#include <deque>
#include <optional>

#include "bindings/web/decoder/frame_lister.h"
#include "core/track/sound_placer.h"

namespace rdv::web {

class SoundReader {
 public:
  // Starts early enough for a lossy decoder to have settled by `from`.
  SoundReader(ByteSource& source, FrameLister& lister, uint32_t track, Nanoseconds from);

  // Adds a result "packet" for each further packet, as far as the first that starts after `until`. It stops earlier if
  // the file has no sound for a while, or after a few megabytes. Returns the time up to which all sound has been read,
  // or nothing at the end of the file.
  std::optional<Nanoseconds> read(Nanoseconds until);

  // Takes what the browser has made of a packet. Earlier packets of which it has said nothing count as undecodable.
  // Adds a result "placed" for each packet whose place is now known, which takes about a second of further sound.
  void place(int64_t number, int64_t samples, int rate);
  // Places all packets that have been read, because a silence or the end follows.
  void placeRest();

 private:
  void handOver(TrackPacket packet);
  void startPlacer();
  void placeNext(PlacedPacket sound);
  void handOverPlace(const PlacedPacket& sound);

  Reader reader_;
  uint32_t track_;
  Nanoseconds origin_ = 0;
  Nanoseconds from_;
  Nanoseconds readUntil_;
  bool atFirstPacket_ = true;          // No packet of the track lies before the next one.
  std::optional<SoundPlacer> placer_;  // It is made for the first packet that is handed over.
  int64_t preSkip_ = 0;                // what the decoder would hide at the start of the next packet
  int rate_;                           // of the last packet that was decoded
  std::deque<TrackPacket> decoding_;   // the packets that the browser has, without their data
  // Packets are numbered from 0 as they are handed over. These count how many have gone into the placer and out of it.
  int64_t decodedCount_ = 0;
  int64_t placedCount_ = 0;
};

}  // namespace rdv::web
