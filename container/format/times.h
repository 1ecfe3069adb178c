#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "container/format/fields.h"
#include "core/time.h"

namespace rdv::container {

inline constexpr size_t kMaxFramesInChunk = 4096;

// Codes the times of the frames after a key frame. Each is predicted from the third before it, since 24, 30, 60 and
// 120 frames a second, rounded to milliseconds, have that period.
class TimeCoder {
 public:
  explicit TimeCoder(FrameTime key = {});

  // 1 to kMaxFramesInChunk times.
  void write(FieldWriter& out, std::span<const FrameTime> times);
  void read(FieldReader& in, std::vector<FrameTime>& times);
  // Writes that many frames that all come as predicted, whatever came before them.
  static void writeSteady(FieldWriter& out, size_t count);

  [[nodiscard]] int64_t predictedPts() const { return wrappingAdd(end_, history_[0].gap); }

 private:
  struct Step {
    int64_t gap = 0;  // from the end of the frame before
    int64_t duration = 0;

    bool operator==(const Step&) const = default;
  };

  // How `time` differs from the prediction.
  [[nodiscard]] Step correctionFor(FrameTime time) const;
  FrameTime advance(Step correction);

  std::array<Step, 3> history_;  // oldest first
  int64_t end_;
};

}  // namespace rdv::container
