#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/picture.h"

namespace rdv {

// "x264rgb", "ffv1", "utvideo" and "zmbv", as far as this FFmpeg has them.
std::vector<std::string> peerNames();

// One of FFmpeg's lossless codecs, run in memory on one clip, to compare ours with.
class Peer {
 public:
  // Throws Fault::kFailed if the codec cannot hold these pixels exactly. 0 threads is one for each core.
  Peer(const std::string& name, const PictureFormat& format, int threads);
  Peer(Peer&&) noexcept;
  Peer& operator=(Peer&&) noexcept;
  ~Peer();

  // The picture is not used after the call. The packets stay in memory.
  void encode(const PictureView& picture);
  void finish();
  [[nodiscard]] uint64_t bytes() const;  // of all packets and the codec's global header, after `finish`
  // Spent in the encoder so far, without the repacking of pictures into the pixel format that it takes.
  [[nodiscard]] double encodeSeconds() const;

  // Decodes all packets and drops the frames, which is the call to time. Returns their number.
  [[nodiscard]] size_t decode() const;
  // Decodes all packets again and says whether each frame came back, with the pixels of `original(index)`.
  [[nodiscard]] bool verify(const std::function<PictureView(size_t index)>& original) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
