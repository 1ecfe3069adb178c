// Tests that each of FFmpeg's codecs that rdvbench compares with gives its frames back, and that the check can fail.

#include "bench/ffmpeg_peer.h"

#include "../media/support.h"

namespace rdv::test {
namespace {

using FfmpegPeers = MediaTest;

TEST_F(FfmpegPeers, GiveTheFramesBack) {
  const DecodedClip clip = readClip(makeWithFfmpeg("a.nut", "-c:v rawvideo -pix_fmt bgr0"));
  std::vector<Picture> pictures;
  pictures.reserve(clip.frames.size());
  for (const SourceFrame& frame : clip.frames) pictures.push_back(pictureOf(frame));
  for (const std::string& name : ffmpegPeerNames()) {
    FfmpegPeer peer(name, clip.frames.at(0).description().format, pictures, 2);
    EXPECT_GT(peer.encode(), 0) << name;
    EXPECT_EQ(peer.decode(), 10) << name;
    EXPECT_TRUE(peer.verify([&](size_t index) { return pictures[index].view(); })) << name;
    EXPECT_FALSE(peer.verify([&](size_t /*index*/) { return pictures[0].view(); })) << name;
  }
}

}  // namespace
}  // namespace rdv::test
