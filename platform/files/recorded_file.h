#pragma once

#include <string>

#include "platform/files/file_status.h"
#include "platform/files/output_guard.h"
#include "platform/files/recording_lock.h"

// Keeps a running recording reachable under some file name, for OutputFile. A recording cannot be made again, and other
// programs may rename, delete or replace its file while it runs.
namespace rdv {

// Tracks the name of a recording's file, and reports each change as a warning through the guard.
class RecordedFile {
 public:
  // `target` is the name that the recording is about to take. Borrows the guard.
  RecordedFile(const std::string& target, const OutputGuard& guard) : target_(target), path_(target), guard_(guard) {}
  RecordedFile(const RecordedFile&) = delete;
  RecordedFile& operator=(const RecordedFile&) = delete;
  // Without `finish`, an empty recording is removed, and a file that was set aside gets its name back.
  ~RecordedFile();

  // Renames the file that has the target's name, as from "a.rdv" to "a-old.rdv".
  void setOldFileAside();
  // Remembers which file is the recording, and syncs its name. Call it once the recording has taken that name.
  void watch(int descriptor);

  // Follows a file that was renamed. If it was deleted or replaced, this copies it to a free name, makes `descriptor`
  // refer to the copy, and returns true. Throws ErrorKind::kFailed if another program has written into the file.
  bool keepOnDisk(int descriptor);
  // Removes the file that was set aside. Throws ErrorKind::kFailed if another file has displaced the recording.
  void finish();

  // Returns the name that the recording has now.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[nodiscard]] bool isAt(const std::string& path) const;
  void saveAgain(int descriptor);
  void restoreOldFile();

  std::string target_;
  std::string path_;
  const OutputGuard& guard_;
  FileStatus identity_{};   // gives the device and inode of the recording
  std::string oldFile_;     // empty unless a file is set aside
  bool displaced_ = false;  // whether another program has put its own file under the target's name
};

}  // namespace rdv
