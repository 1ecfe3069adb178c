#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "platform/files/file_status.h"
#include "platform/files/output_guard.h"
#include "platform/files/recorded_file.h"
#include "platform/interruption.h"

// Creates the output files of the tools and librdv safely. A file is written under a hidden name beside its target and
// then renamed, so that a failed job neither leaves half a file nor destroys an older one. A recording cannot be made
// again, so it takes its name early and keeps whatever was written.
namespace rdv {

// Says when a file gives up its hidden name and takes the target's.
enum class Placement : uint8_t {
  // The file takes the name in `commit`, and is removed if that is never called.
  kOnCommit,
  // The file is a recording of a pipe, and takes the name at once. The pipe may turn out to be damaged, so a file that
  // had the name is only set aside, and gets it back if `commit` is never called.
  kAtOnce,
  // The file is a recording of a screen or a program. It takes a free name at once, but replaces an existing file only
  // in the first `checkpoint`, when it holds a frame.
  kOnCheckpoint,
};

// Owns a file that is being written. No existing file is ever truncated. Standard output, FIFOs and devices are written
// directly. Errors name the file.
class OutputFile {
 public:
  OutputFile(const std::string& path, Placement placement, OutputGuard& guard, Interruption& interruption);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Throws if the file could not be created now, and leaves nothing behind.
  static void probe(const std::string& path, OutputGuard& guard, Interruption& interruption);

  [[nodiscard]] const std::string& name() const { return name_; }  // for messages
  [[nodiscard]] int descriptor() const { return descriptor_; }
  // Returns where the bytes written so far can be read, or an empty path if they cannot.
  [[nodiscard]] const std::string& readablePath() const { return recorded_ ? recorded_->path() : readable_; }
  // Returns whether the output takes the place of a file that is not empty.
  [[nodiscard]] bool replacesData() const { return replacesData_; }

  // The thread that writes a recording calls this regularly, once the file holds a frame. It makes sure that the file
  // can be found under a name.
  void checkpoint();
  // Replaces the content of a recording with what `fill` writes to a new file, in one step. `descriptor` then refers to
  // that file. If this throws, the old content stays.
  void rewrite(const std::function<void(int descriptor)>& fill);
  // Waits until the disk has the bytes, where there is a disk.
  void sync() const;
  // Ends the writing and syncs the bytes. Some file systems report a failed write only here.
  void close();
  // Closes the file, gives it its name and syncs that name.
  void commit();
  // Abandons the file, as the destructor does if `commit` has not been called.
  void discard() noexcept;

 private:
  void create(const std::string& path);
  void takeName();
  void startRecording();
  [[nodiscard]] bool syncsLater() const;

  std::string name_;
  Placement placement_;
  OutputGuard& guard_;
  Interruption& interruption_;
  std::string target_;    // the path with its symbolic links followed
  std::string readable_;  // the hidden name, and later the target; empty for a stream
  int descriptor_ = -1;
  bool hidden_ = false;  // whether the file is still under its hidden name
  bool replacesData_ = false;
  std::optional<RecordingLock> lock_;
  std::optional<RecordedFile> recorded_;  // set once a recording has its name
};

}  // namespace rdv
