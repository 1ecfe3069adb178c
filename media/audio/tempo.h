#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

// Time stretching for the player, with FFmpeg's atempo filter.
namespace rdv {

class FilterGraph;

// Changes the speed of sound without changing its pitch. Samples are in the format of media/audio/audio_decoder.h.
class Tempo {
 public:
  static constexpr double kSlowest = 0.25;
  static constexpr double kFastest = 4;

  explicit Tempo(double speed);
  Tempo(const Tempo&) = delete;
  Tempo& operator=(const Tempo&) = delete;
  ~Tempo();

  // Takes more input and returns the output that is ready, which lags a few hundredths of a second behind.
  std::vector<float> stretch(std::span<const float> values);

 private:
  std::unique_ptr<FilterGraph> graph_;  // null at the normal speed
  int64_t samples_ = 0;                 // taken so far, which gives the next timestamp
};

}  // namespace rdv
