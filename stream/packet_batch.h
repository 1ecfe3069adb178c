#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/packet.h"
#include "stream/frame.h"

// Defines the unit in which coded data moves from a demuxer to a decoder, and from an encoder to a writer.
namespace rdv {

// Coded frames of one codec and one description, with the track packets between them, in order. They cross threads in
// batches, because a repeat costs far less to code than to hand to another thread.
struct PacketBatch {
  struct Entry {
    Frame frame;                        // It has no pixels.
    size_t offset = 0;                  // where its packet starts in `data`
    const uint8_t* borrowed = nullptr;  // If it is set, the packet lies there instead.
    bool wanted = true;                 // A frame that is not wanted is decoded only for the frames after it.
    bool forced = false;                // A StreamEncoder has asked the codec for this key frame.
    std::optional<TrackPacket> track;   // If it is set, the other fields mean nothing.
  };

  CodecId codec = CodecId::kScreen;
  std::shared_ptr<const VideoDescription> video;  // It is null while there is no frame.
  std::vector<Entry> entries;
  std::vector<uint8_t> data;
  size_t bytes = 0;  // the size of all packets, those of the tracks included

  // Copies the packet.
  Entry& add(const Frame& frame, const Packet& packet);
  // Does not copy the packet, whose bytes must last for as long as the entry is used.
  Entry& addBorrowed(const Frame& frame, const Packet& packet);
  void add(TrackPacket packet);

  // Returns about how much memory the packets and their entries take.
  [[nodiscard]] size_t heldBytes() const { return bytes + entries.size() * sizeof(Entry); }
  [[nodiscard]] Packet packetOf(const Entry& entry) const;
  // Returns the packets of the frames from entry `first` on.
  [[nodiscard]] std::vector<Packet> packets(size_t first = 0) const;

  // Empties the batch, but keeps its buffers.
  void clear();
};

}  // namespace rdv
