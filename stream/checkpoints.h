#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "codec/codec.h"

// Decides when a decoder's state is saved, and which of those checkpoints are kept, so that a seek need not go back to
// a key frame.
//
// Checkpoints are saved only on the way to the target of a seek, so reading in order saves none. A long way gets them
// at even distances. A step backwards also gets temporary ones: each at half the distance that is left, and one for
// each of the last few frames. Going backwards then decodes each frame only a few times.
namespace rdv {

class Checkpoints {
 public:
  struct Entry {
    std::unique_ptr<Checkpoint> state;  // after its frame
    uint64_t digest = 0;                // of that frame
    int64_t codedFrames = 0;            // between it and the checkpoint or key frame before it
    bool temporary = false;
  };
  using Item = std::pair<const int64_t, Entry>;  // The key is the frame's number.

  // Returns the last checkpoint from frame `first` up to but not including `end`, or null.
  [[nodiscard]] const Item* findLast(int64_t first, int64_t end) const;

  // Says that the frames from `first` on are about to be decoded for the sake of `target`.
  void startSeek(int64_t first, int64_t target);
  // Counts a frame that has been read, and returns whether a checkpoint should follow it.
  bool isDueAfter(int64_t number, bool coded);
  // Saves that checkpoint, and drops the least useful ones if they take too much memory.
  void save(Rewinder& rewinder, int64_t number, uint64_t digest, uint64_t pictureBytes);

  void clear() { entries_.clear(); }

 private:
  void dropLeastUseful();

  std::map<int64_t, Entry> entries_;
  int64_t target_ = -1;
  bool stepsBack_ = false;
  bool hasGoneBack_ = false;
  int64_t start_ = 0;        // the first frame since the seek began or a checkpoint was saved
  int64_t codedFrames_ = 0;  // since then
};

}  // namespace rdv
