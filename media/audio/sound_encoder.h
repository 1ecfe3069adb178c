#pragma once

#include <optional>
#include <vector>

#include "core/track/track_info.h"
#include "media/audio/sound_format.h"

// Encodes decoded sound again, for exports that cannot copy a track and for the shortened packets of a cut.
namespace rdv {

// Encodes runs of samples into the packets of a track whose time base is one sample. The track has no gaps: silence
// fills the space between runs, and where two runs overlap the earlier one wins.
class SoundEncoder {
 public:
  // The track starts at `start`, in samples, or else with the first run.
  explicit SoundEncoder(const SoundCoding& coding, std::optional<int64_t> start = {});

  [[nodiscard]] const Track& track() const { return track_; }
  // Returns how many samples were dropped because they overlapped earlier ones.
  [[nodiscard]] int64_t dropped() const { return dropped_; }
  // After `finish`, returns FLAC's packet without samples. It completes the header, for a muxer that can seek back.
  [[nodiscard]] const std::optional<TrackPacket>& headerUpdate() const { return headerUpdate_; }
  // Returns the position after the last sample that was written.
  [[nodiscard]] std::optional<int64_t> end() const { return end_; }

  void write(SampleRun run, const PacketCallback& callback);
  void finish(const PacketCallback& callback);

 private:
  void append(std::span<const uint8_t> bytes, const PacketCallback& callback);
  void encodePending(const PacketCallback& callback);
  void encode(const AVFrame* frame, const PacketCallback& callback);

  SoundFormat format_;
  size_t stride_;  // bytes per sample of all channels
  av::Owned<AVCodecContext> codec_;
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  Track track_;
  size_t frameBytes_ = 0;
  std::vector<uint8_t> pending_;  // holds less than one frame between calls
  std::optional<int64_t> end_;    // the position just after the pending samples
  int64_t dropped_ = 0;
  std::optional<TrackPacket> headerUpdate_;
};

}  // namespace rdv
