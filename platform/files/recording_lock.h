#pragma once

#include <string>

#include "platform/files/descriptor.h"

// Tells a running recording from an abandoned file by an advisory lock (a Linux open file description lock). OutputFile
// takes the lock, and OutputGuard and describeFile test it.
namespace rdv {

// Marks a file as being recorded, so that no tool replaces it and readers know that it will grow. The system removes
// the mark if the process dies.
class RecordingLock {
 public:
  // The descriptor must be open for writing. A pipe, or a file system without locks, stays unmarked.
  explicit RecordingLock(int descriptor);
  RecordingLock(const RecordingLock&) = delete;
  RecordingLock& operator=(const RecordingLock&) = delete;
  ~RecordingLock();

 private:
  Descriptor descriptor_;
  pid_t process_ = getpid();
};

// Returns whether a RecordingLock is held on the file. A recording of an idle screen shows no other sign of life.
bool isBeingRecorded(int descriptor);
bool isBeingRecorded(const std::string& path);

}  // namespace rdv
