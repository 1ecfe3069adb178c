#pragma once

#include <string>
#include <vector>

#include "stream/stream_decoder.h"
#include "stream/stream_encoder.h"
#include "tests/support/screens.h"

// Writes clips through a StreamEncoder, and collects what a StreamDecoder gives back.
namespace rdv::test {

using File = std::vector<uint8_t>;

// Has 40 frames at 10 a second and a key frame every second. The frames 10 to 14 are equal, and from frame 25 on the
// picture has another size and layout. A subtitle packet follows every fourth frame.
class SampleRecording {
 public:
  static constexpr int64_t kFrames = 40;

  SampleRecording();

  // Gives the encoder `itemsPerCall` items at a time.
  [[nodiscard]] File encode(CodecId codec, size_t itemsPerCall = 1000, const Runtime& runtime = currentRuntime()) const;
  [[nodiscard]] bool hasPixels(const Frame& frame) const;

 private:
  std::vector<Clip> clips_;
  std::vector<StreamItem> items_;
  std::vector<Frame> frames_;
};

// Fails the test for a frame whose pixels are not those of the recording.
class Collector final : public Consumer {
 public:
  explicit Collector(const SampleRecording& recording) : recording_(recording) {}

  void take(const Frame& frame) override;
  void take(const TrackPacket& /*packet*/) override { ++trackPackets; }

  std::vector<int64_t> numbers;
  int trackPackets = 0;

 private:
  const SampleRecording& recording_;
};

// Returns the numbers from `first` to before `end`.
std::vector<int64_t> numbersFrom(int64_t first, int64_t end);

}  // namespace rdv::test
