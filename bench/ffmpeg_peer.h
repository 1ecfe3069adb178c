#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/picture.h"

namespace rdv {

// "x264rgb" (ultrafast), "x264rgb-veryslow", "ffv1", "utvideo" and "zmbv", as far as this FFmpeg has them.
std::vector<std::string> peerNames();

// One of FFmpeg's lossless codecs, run in memory on one clip, to compare ours with.
class Peer {
 public:
  // Copies the pictures into the pixel format that the codec takes. Between frames that work could not be left out of
  // a timing, as the codec's threads would run on. Throws ErrorKind::kFailed if the codec cannot hold these pixels
  // exactly. 0 threads is one for each core.
  Peer(const std::string& name, const PictureFormat& format, std::span<const Picture> pictures, int threads);
  Peer(Peer&&) noexcept;
  Peer& operator=(Peer&&) noexcept;
  ~Peer();

  // Codes the clip with a new encoder and keeps the packets. Returns the seconds from the first frame to the last
  // packet.
  double encode();
  [[nodiscard]] uint64_t bytes() const;  // of all packets and the codec's global header

  // Decodes all packets and drops the frames, which is the call to time. Returns their number.
  [[nodiscard]] size_t decode() const;
  // Decodes all packets again and says whether each frame came back, with the pixels of `original(index)`, which
  // several threads call.
  [[nodiscard]] bool verify(const std::function<PictureView(size_t index)>& original) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
