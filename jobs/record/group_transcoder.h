#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/codecs.h"

// Lets ViewerFeed give a new viewer a key frame without adding one to the recording.
namespace rdv {

// Keeps the recording's current group, which is the packets since its last key frame. On request it decodes them, and
// encodes the newest picture for a second stream that has key frames of its own. It decodes nothing until then.
class GroupTranscoder {
 public:
  void add(CodecId codec, const PictureFormat& format, const Packet& packet);
  // Drops the group, as when packets are missing from it. The next key frame starts a new one.
  void abandon();

  // Returns whether the group has grown so much that another key frame would add little to the recording. It also
  // returns true if the group was dropped, so `encodeNewest` is sure to work whenever this is false.
  [[nodiscard]] bool keyFrameIsCheap() const;
  // Gives the sink one packet for the newest picture. `key` must be set in the first call after a key frame of the
  // recording.
  void encodeNewest(bool key, const PacketSink& sink);

 private:
  struct StoredPacket {
    FrameKind kind;
    uint64_t digest;
    std::vector<uint8_t> data;
  };

  CodecId codec_ = CodecId::kScreen;
  PictureFormat format_;
  std::vector<StoredPacket> undecoded_;
  uint64_t digest_ = 0;       // the digest of the newest picture
  size_t deltaBytes_ = 0;     // the total size of the group's delta frames
  size_t largestPacket_ = 0;  // serves as the estimate of a new key frame's size
  bool abandoned_ = true;
  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace rdv
