#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/codecs.h"

namespace rdv {

// Follows the packets of a recording since its last key frame, and can encode the newest picture for a second stream
// that has key frames of its own. It decodes nothing until that is asked for.
class GroupTranscoder {
 public:
  void add(CodecId codec, const PictureFormat& format, const Packet& packet);
  // Gives up the group, as when packets are missing from it.
  void abandon();

  // Returns whether the group has grown so much that another key frame would add little to the recording. Only
  // otherwise is `encodeNewest` sure to work.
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
  uint64_t digest_ = 0;  // of the newest picture
  size_t deltaBytes_ = 0;
  size_t largestPacket_ = 0;  // is the estimate of a new key frame's size
  bool abandoned_ = true;
  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace rdv
