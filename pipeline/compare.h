#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "pipeline/feed.h"

namespace rdv {

enum class Likeness : uint8_t {
  kIdentical,  // pixels, descriptions, times and track packets
  kContent,    // the pixels, perhaps repacked, and the bytes of the tracks' packets
  kVisible,    // the pixels, perhaps repacked, without the bits that show nothing
};

// Takes the frames of a copy and throws Fault::kMismatch, with the original's frame number, at the first that differs.
class Comparison final : public Consumer {
 public:
  // `name` is what messages call the original. With `mayBreakOff`, damage simply ends the original.
  Comparison(Input& original, std::string name, Likeness likeness, bool mayBreakOff);

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  // Throws if the original has more.
  void finish();

 private:
  struct Backlog {
    std::deque<TrackPacket> original;
    std::deque<TrackPacket> copy;
  };

  bool nextOriginal();
  PictureView pixelsOf(const Frame& frame);
  void match(const TrackPacket& packet, bool ofOriginal);
  [[nodiscard]] Error mismatch(const std::string& what, std::optional<int64_t> frame) const;

  std::string name_;
  Likeness likeness_;
  bool mayBreakOff_;
  std::vector<Backlog> tracks_;  // packets that wait for their twins
  Feed feed_;
  Item item_;
  int64_t nextNumber_ = 0;
  PictureFormat packedFormat_;
  std::optional<Picture> packed_;
};

}  // namespace rdv
