#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace rdv {

class FilterGraph;

// Plays the sound of media/audio/audio_decoder.h faster or slower, at the same pitch.
class Tempo {
 public:
  static constexpr double kSlowest = 0.25;
  static constexpr double kFastest = 4;

  explicit Tempo(double speed);
  Tempo(const Tempo&) = delete;
  Tempo& operator=(const Tempo&) = delete;
  ~Tempo();

  // Gives as much as is ready, which lags some hundredths of a second behind what it took.
  std::vector<float> stretch(std::span<const float> values);

 private:
  std::unique_ptr<FilterGraph> graph_;  // null at the normal speed
  int64_t samples_ = 0;
};

}  // namespace rdv
