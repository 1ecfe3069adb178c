#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "core/track/sound_placer.h"
#include "media/audio/sound_packet.h"

// Measures the packets of one audio track with FFmpeg, and has a SoundPlacer give them their exact positions.
namespace rdv {

class SampleCounter;

class SoundTimeline {
 public:
  using Callback = std::function<void(SoundPacket&&)>;

  // With `wantsFrames`, each packet is emitted with its decoded frames.
  SoundTimeline(const Track& track, bool wantsFrames);
  SoundTimeline(const SoundTimeline&) = delete;
  SoundTimeline& operator=(const SoundTimeline&) = delete;
  ~SoundTimeline();

  // Packets are emitted in order, once about a second of sound has followed them.
  void push(TrackPacket packet, const Callback& callback);
  void finish(const Callback& callback);

  // Decodes a packet of PCM or FLAC that was emitted without its frames.
  void ensureDecoded(SoundPacket& sound);

 private:
  PlacedPacket setFramesAside(SoundPacket sound);
  SoundPlacer::Callback withFrames(const Callback& callback);

  std::unique_ptr<SampleCounter> counter_;
  SoundPlacer placer_;
  std::deque<decltype(SoundPacket::frames)> waitingFrames_;  // of the packets that the placer holds
};

}  // namespace rdv
