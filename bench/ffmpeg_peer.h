#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/picture/picture.h"

// Runs FFmpeg's lossless codecs for rdvbench. A "peer" is another project's codec that ours are compared with;
// docs/rdvbench.md lists them and their settings.
namespace rdv {

// Returns the names of the peers that this FFmpeg has, out of "x264rgb" (preset ultrafast), "x264rgb-veryslow", "ffv1",
// "utvideo" and "zmbv".
std::vector<std::string> ffmpegPeerNames();

// Runs one of those codecs on one clip, in memory.
class FfmpegPeer {
 public:
  // Converts all pictures in advance to the pixel format that the codec takes. If each were converted just before it is
  // encoded, the codec's threads would work on meanwhile, and the two times could not be told apart. Throws
  // ErrorKind::kFailed if the codec cannot hold these pixels exactly. If `threads` is 0, there is one for each core.
  FfmpegPeer(const std::string& name, const PictureFormat& format, std::span<const Picture> pictures, int threads);
  FfmpegPeer(FfmpegPeer&&) noexcept;
  FfmpegPeer& operator=(FfmpegPeer&&) noexcept;
  ~FfmpegPeer();

  // Encodes the clip with a new encoder and keeps the packets. Returns the seconds from the first frame to the last
  // packet.
  double encode();
  [[nodiscard]] uint64_t bytes() const;  // the size of all packets and the codec's global header

  // Decodes all packets, drops the frames and returns their number. This is the call to time.
  [[nodiscard]] size_t decode() const;
  // Decodes all packets and returns whether each frame came back with the pixels of `original(index)`. Several threads
  // call `original` at once.
  [[nodiscard]] bool verify(const std::function<PictureView(size_t index)>& original) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
