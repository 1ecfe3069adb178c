// One recording that is playing, without its window. It owns the transport and the threads that index, decode and play
// the sound. The main loop in player.cpp updates it, and a VideoOutput shows its picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/context.h"
#include "player/play/frame_indexer.h"
#include "player/play/prefetcher.h"
#include "player/play/transport.h"
#include "player/sound/sound_player.h"

namespace rdv::player {

// All calls must come from the main thread.
class Playback {
 public:
  // `path` names a file, a pipe or a live address. This waits until the first video description has arrived.
  Playback(const std::string& path, const PlaySettings& settings, const RuntimeOptions& options);

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const VideoDescription& firstVideo() const { return firstVideo_; }
  [[nodiscard]] CodecId firstCodec() const { return firstCodec_; }

  // Starts the threads, which may call `wake` until `stop`. Pictures are decoded on `device`, or else on the CPU.
  void start(CudaIndex device, bool withSound, const WakeCallback& wake);
  // Ends the threads for good. Call it before whatever `wake` uses is destroyed, also if `start` has thrown.
  void stop();
  // Updates the transport and makes the sound follow it. Rethrows any failure of a thread.
  void update(TimePoint now);

  [[nodiscard]] Transport& transport() { return transport_; }
  [[nodiscard]] const FrameTable& frameTable() { return indexer_.frameTable(); }
  [[nodiscard]] Annotations& annotations() { return indexer_.annotations(); }
  [[nodiscard]] Subtitles& subtitles() { return indexer_.subtitles(); }
  // Returns the recording's bytes, which any thread may read.
  [[nodiscard]] ByteSource& source() { return spool_; }
  // Returns the absolute path of the file that plays. A pipe or a live stream has none.
  [[nodiscard]] const std::optional<std::string>& file() const { return file_; }
  // Returns whether it is a live stream or a file that is being recorded, and has not ended.
  [[nodiscard]] bool isLive() { return startedLive_ && !frameTable().extent().ended; }

  // Returns null if the recording plays without sound.
  [[nodiscard]] const Track* audioTrack() const;
  // Returns the index of the chosen audio track, if the recording has one, whether or not it is heard.
  [[nodiscard]] std::optional<uint32_t> audioTrackIndex() const;
  void nextAudioTrack();
  void setVolume(float volume) { soundSettings_.volume = volume; }

  // Returns what has gone wrong since the last call, of the things that do not end playing.
  std::vector<std::string> takeWarnings();
  // Returns the worst problem that playing has met in the file: damage, or else a missing end.
  [[nodiscard]] const std::optional<Error>& damage() const { return damage_; }
  void fillReport(Report& report);

 private:
  SpooledSource spool_;
  FrameIndexer indexer_;
  Metadata metadata_;
  VideoDescription firstVideo_;
  CodecId firstCodec_;
  std::optional<std::string> file_;
  bool startedLive_;
  PictureCache cache_;
  Transport transport_;
  std::optional<Prefetcher> prefetcher_;
  std::optional<SoundPlayer> sound_;
  SoundSettings soundSettings_;
  std::optional<Error> damage_;
};

}  // namespace rdv::player
