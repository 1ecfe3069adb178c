#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "container/format/fields.h"
#include "core/time.h"

// Predictive run-length coding of frame times, for Writer and Parser (docs/format/container.md, "Key, delta and
// repeats"). A frame's duration and its gap from the frame before are predicted from those of the third frame before
// it, since timestamps at 24, 30, 60 and 120 frames a second, rounded to milliseconds, repeat with a period of three. A
// run stores the residual ("correction") of its first frame, and the number of exactly predicted frames that follow.
namespace rdv::container {

inline constexpr size_t kMaxFramesInChunk = 4096;

// Holds the prediction state for the frames after one key frame.
class TimeCoder {
 public:
  explicit TimeCoder(FrameTime key = {});

  // Both code the times of one chunk, of which there are 1 to kMaxFramesInChunk.
  void write(FieldWriter& out, std::span<const FrameTime> times);
  void read(FieldReader& in, std::vector<FrameTime>& times);
  // Writes the times of `count` frames that all match the prediction. Those bytes do not depend on the state.
  static void writeSteady(FieldWriter& out, size_t count);

  [[nodiscard]] int64_t predictedPts() const { return wrappingAdd(end_, history_[0].gap); }

 private:
  struct Step {
    int64_t gap = 0;  // from the end of the frame before
    int64_t duration = 0;

    bool operator==(const Step&) const = default;
  };

  // Returns how `time` differs from the prediction.
  [[nodiscard]] Step correctionFor(FrameTime time) const;
  // Applies the correction to the prediction, moves on by one frame, and returns that frame's time.
  FrameTime advance(Step correction);

  std::array<Step, 3> history_;  // oldest first
  int64_t end_;                  // pts + duration of the last frame
};

}  // namespace rdv::container
