#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/context.h"
#include "player/play/frame_indexer.h"
#include "player/play/prefetcher.h"
#include "player/play/transport.h"
#include "player/sound/sound.h"

namespace rdv::player {

// One recording with the threads that read, decode and sound it. All calls come from the thread that draws.
class Playback {
 public:
  // Waits for a pipe's first description.
  Playback(const std::string& path, const PlaySettings& settings, const RuntimeOptions& resources);

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const VideoDescription& firstVideo() const { return firstVideo_; }

  // Starts the threads, which may call `wake` until `stop`. Pictures are decoded on `device`, or else on the CPU.
  void start(CudaIndex device, bool withSound, const Wake& wake);
  // Ends the threads for good. Call it before whatever `wake` uses is destroyed, also if `start` has thrown.
  void stop();
  // Throws what a thread has failed with.
  void update(Moment now);

  [[nodiscard]] Transport& transport() { return transport_; }
  [[nodiscard]] const FrameTable& frameTable() { return indexer_.frameTable(); }

  // Null if the recording plays without sound.
  [[nodiscard]] const Track* audioTrack() const;
  void nextAudioTrack();
  void setVolume(float volume) { wish_.volume = volume; }

  // What has gone wrong since the last call, without ending the playing.
  std::vector<std::string> takeWarnings();
  // The worst harm that playing has run into.
  [[nodiscard]] const std::optional<Error>& damage() const { return damage_; }
  void describeIn(Report& report);

 private:
  SpooledSource spool_;
  FrameIndexer indexer_;
  Metadata metadata_;
  VideoDescription firstVideo_;
  PictureCache cache_;
  Transport transport_;
  std::optional<Prefetcher> prefetcher_;
  std::optional<Sound> sound_;
  SoundWish wish_;
  std::optional<Error> damage_;
};

}  // namespace rdv::player
