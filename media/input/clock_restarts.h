#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "media/ffmpeg/av.h"

namespace rdv {

// Where an input's clock starts again, as in files joined end to end, moves all that follows behind what came before.
// Every stream moves by the same amount, so sound stays with its picture. A short fall is no restart, and is kept.
class ClockRestarts {
 public:
  // Sees the packets in the order stored.
  void apply(AVPacket& packet, const AVStream& stream);
  [[nodiscard]] bool any() const { return shifts_.size() > 1; }

 private:
  struct Progress {
    std::optional<int64_t> last;  // as the input states it
    size_t restarts = 0;
  };

  size_t restartsBefore(const AVPacket& packet, const AVStream& stream);

  // All times are in microseconds.
  std::map<int, Progress> streams_;
  std::vector<int64_t> shifts_{0};  // by the number of restarts
  int64_t end_ = INT64_MIN;         // of all pictures and sound so far, as moved
};

}  // namespace rdv
