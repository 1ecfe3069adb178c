#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/packet.h"
#include "pipeline/frame.h"

namespace rdv {

// Coded frames of one description and the track packets between them, in order. They cross threads together, since
// a repeat costs far less to code than to hand over.
struct PacketBatch {
  struct Entry {
    Frame frame;  // without pixels
    size_t offset = 0;
    bool wanted = true;                // if not, it is decoded only for the frames after it
    std::optional<TrackPacket> track;  // if set, the rest means nothing
  };

  CodecId codec = CodecId::kScreen;
  std::shared_ptr<const VideoDescription> video;  // null while there is no frame
  std::vector<Entry> entries;
  std::vector<uint8_t> data;
  size_t bytes = 0;  // of `data` and the track packets

  void add(const Frame& frame, const Packet& packet) {
    video = frame.video;
    entries.push_back({.frame = {.number = frame.number,
                                 .video = frame.video,
                                 .time = frame.time,
                                 .start = frame.start,
                                 .wallClock = frame.wallClock,
                                 .extras = frame.extras,
                                 .kind = packet.kind,
                                 .digest = packet.digest,
                                 .bytes = packet.data.size()},
                       .offset = data.size()});
    data.insert(data.end(), packet.data.begin(), packet.data.end());
    bytes += packet.data.size();
  }

  void add(TrackPacket packet) {
    bytes += packet.data.size();
    entries.push_back({.track = std::move(packet)});
  }

  [[nodiscard]] Packet packetOf(const Entry& entry) const {
    return {entry.frame.kind, entry.frame.digest, std::span(data).subspan(entry.offset, entry.frame.bytes)};
  }

  // Of its frames.
  [[nodiscard]] std::vector<Packet> packets(size_t first = 0) const {
    std::vector<Packet> result;
    for (const Entry& entry : std::span(entries).subspan(first)) {
      if (!entry.track) result.push_back(packetOf(entry));
    }
    return result;
  }

  // Keeps the buffers.
  void clear() {
    video.reset();
    entries.clear();
    data.clear();
    bytes = 0;
  }
};

}  // namespace rdv
