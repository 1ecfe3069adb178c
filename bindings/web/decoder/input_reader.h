// Reads the packets of the input tracks around a time, and asks InputHistory which clicks and keys show then.
// It has a reader of its own, so a player that does not show them does no work for them.
#pragma once

#include "stream/events/input_history.h"
#include "stream/playback/frame_table.h"

namespace rdv::web {

class InputReader {
 public:
  InputReader(ByteSource& source, const FrameTable& table);

  // Reads a megabyte or so, since pictures may be waiting. Once it has read enough, it adds the result "input" and one
  // for each "click". The table must have reached this time.
  void readTowards(Nanoseconds time);

 private:
  void turnTo(Nanoseconds from);
  void readRecord();

  const FrameTable& table_;
  Reader reader_;
  InputHistory history_;
  int64_t firstKey_ = 0;       // the number of the key frame from which the history has all packets
  int64_t lastFrame_ = 0;      // the number of the last frame that has been read
  Nanoseconds readUntil_ = 0;  // its time, or the largest of all at the end of the file
};

}  // namespace rdv::web
