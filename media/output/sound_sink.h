#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/stream.h"

// The writing end of an export of the sound alone. It decodes one audio track, and stores its exact samples as WAV or
// FLAC. docs/sound.md states the rules for users.
namespace rdv {

enum class SoundKind : uint8_t { kWav, kFlac };

// Takes "wav" or "flac".
std::optional<SoundKind> soundKindNamed(std::string_view name);
std::optional<SoundKind> soundKindOfPath(const std::string& path);

// A SoundSink throws this if the sample rate or the number of channels rises above that of the file's header.
struct SoundFormatRises {};

// Says what a SoundSink has written.
struct WrittenSound {
  std::string description;  // such as "3.000 s, 48000 Hz stereo flac"; empty if there was no sample to write
  std::vector<std::string> notes;
  std::vector<std::string> losses;
};

// Writes one file. Errors do not name it.
class SoundSink {
 public:
  // Borrows `descriptor`, an empty file or a pipe. The file's first sample is that of the time `start`. It gets the
  // format of the first packet, unless `decoded`, the track as TrackStats describes it, is given and has a higher one.
  SoundSink(int descriptor, SoundKind kind, const Track& track, const std::optional<Track>& decoded, Nanoseconds start);
  SoundSink(const SoundSink&) = delete;
  SoundSink& operator=(const SoundSink&) = delete;
  ~SoundSink();

  // These two throw ErrorKind::kFailed, before writing anything, if the kind cannot hold the samples exactly.
  void write(const TrackPacket& packet);
  // If the sound ends before `end`, silence fills the rest.
  WrittenSound finish(std::optional<Nanoseconds> end);

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace rdv
