#pragma once

#include <map>
#include <optional>
#include <vector>

#include "container/reader.h"

// Maps times to frame numbers, for callers that read frames by time, such as rdv_reader_frame_at.
namespace rdv {

// Finds the frame that shows at a given time, without decoding. The index has only the times of the key frames, so the
// first question about a group reads its chunks. The times are then kept, at 8 bytes a frame.
class FrameLocator {
 public:
  // Borrows both. The source must be able to seek, and the index must have a key frame. The times take at most
  // `maxMemory` bytes.
  FrameLocator(ByteSource& source, const Index& index, uint64_t maxMemory = kDefaultMaxMemory);

  // The time counts from the first frame, and a frame shows until the next one starts. Throws ErrorKind::kUsage for a
  // time outside the recording, and ErrorKind::kDamaged if the frames of that time are lost.
  int64_t frameAt(Nanoseconds time);
  // Returns the time from which a frame shows. Throws ErrorKind::kUsage if there is no such frame, and
  // ErrorKind::kDamaged if it is lost.
  Nanoseconds startOf(int64_t frame);

 private:
  // The times of the frames from one key frame up to the next.
  struct Group {
    std::vector<Nanoseconds> starts;  // one for each frame; they never decrease
    Nanoseconds end = 0;              // the end of the last frame in `starts`
    bool intact = true;               // It is false if damage has cut `starts` short.
  };

  const Group& loadGroup(size_t key);
  [[nodiscard]] Nanoseconds startTime(const KeyPoint& key) const;

  Reader reader_;
  const Index& index_;
  uint64_t maxMemory_;
  uint64_t keptFrames_ = 0;  // in `groups_`
  Nanoseconds origin_ = 0;
  std::map<size_t, Group> groups_;  // by the key frame's position in the index
};

}  // namespace rdv
