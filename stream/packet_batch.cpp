#include "stream/packet_batch.h"

#include <utility>

namespace rdv {

PacketBatch::Entry& PacketBatch::add(const Frame& frame, const Packet& packet) {
  Entry& entry = addBorrowed(frame, packet);
  entry.borrowed = nullptr;
  entry.offset = data.size();
  data.insert(data.end(), packet.data.begin(), packet.data.end());
  return entry;
}

PacketBatch::Entry& PacketBatch::addBorrowed(const Frame& frame, const Packet& packet) {
  video = frame.video;
  bytes += packet.data.size();
  Entry& entry = entries.emplace_back(Entry{.frame = frame, .borrowed = packet.data.data()});
  entry.frame.picture = {};
  entry.frame.source.reset();
  entry.frame.kind = packet.kind;
  entry.frame.digest = packet.digest;
  entry.frame.bytes = packet.data.size();
  return entry;
}

void PacketBatch::add(TrackPacket packet) {
  bytes += packet.data.size();
  entries.push_back({.track = std::move(packet)});
}

Packet PacketBatch::packetOf(const Entry& entry) const {
  const uint8_t* start = entry.borrowed != nullptr ? entry.borrowed : data.data() + entry.offset;
  return {entry.frame.kind, entry.frame.digest, {start, entry.frame.bytes}, entry.wanted};
}

std::vector<Packet> PacketBatch::packets(size_t first) const {
  std::vector<Packet> result;
  for (const Entry& entry : std::span(entries).subspan(first)) {
    if (!entry.track) result.push_back(packetOf(entry));
  }
  return result;
}

void PacketBatch::clear() {
  video.reset();
  entries.clear();
  data.clear();
  bytes = 0;
}

}  // namespace rdv
