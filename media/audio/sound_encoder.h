#pragma once

#include <optional>
#include <vector>

#include "media/audio/sound_format.h"
#include "media/tracks/track_info.h"

namespace rdv {

// Encodes runs of samples into the packets of a track, whose time base is one sample. The track has no gaps: silence
// fills what the runs leave out, and where they overlap the earlier one wins.
class SoundEncoder {
 public:
  // The track starts at that position, or else with the first run.
  explicit SoundEncoder(const SoundCoding& coding, std::optional<int64_t> start = {});

  [[nodiscard]] const Track& track() const { return track_; }
  // How many samples were dropped because their place was taken.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

  void write(SampleRun run, const PacketCallback& callback);
  void finish(const PacketCallback& callback);

 private:
  void append(std::span<const uint8_t> bytes, const PacketCallback& callback);
  void encodePending(const PacketCallback& callback);
  void encode(const AVFrame* frame, const PacketCallback& callback);

  SoundFormat format_;
  size_t stride_;
  av::Owned<AVCodecContext> codec_;
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  Track track_;
  size_t frameBytes_ = 0;
  std::vector<uint8_t> pending_;  // less than a frame
  std::optional<int64_t> end_;    // the position after those
  int64_t dropped_ = 0;
};

}  // namespace rdv
