#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "platform/files/file_access.h"

// Protects existing files from the outputs of a run. It refuses to overwrite an input, a running recording or another
// job's output, and any other file unless the user has allowed that. cli/ sets it up, and OutputFile consults it.
namespace rdv {

// Describes the job on whose behalf files are written.
struct OutputJob {
  std::string output;  // as the user named it, or as it was derived from the input
  AccessLimit access = AccessLimit::ownerOnly();
  std::function<void(const std::string& line)> warn;  // tells the user at once, from any thread
};

// Decides which files one run of a tool may write. Files are known by their identity, so links change nothing. Each
// job has a guard of its own, and the guards of one run may be used on different threads once the inputs are protected
// and the names reserved.
class OutputGuard {
 public:
  // With `derivedNames` the user did not name the outputs, so a file in their way may be one that is worth keeping.
  explicit OutputGuard(bool force, bool derivedNames = false) : force_(force), derivedNames_(derivedNames) {}

  // Makes sure that no output of the run replaces this file.
  void protectInput(const std::string& path);
  // Claims the name for one job's output, so that no other job uses it for a part of a split export.
  void reserve(const std::string& path);
  [[nodiscard]] bool isReserved(const std::string& path) const;
  // Returns a guard for one job of the same run.
  [[nodiscard]] OutputGuard forJob(OutputJob job) const;

  // Throws an Error that names `path` unless it may be written.
  void check(const std::string& path) const;
  // Runs `place`, which renames an output to `path`, and remembers the file. Throws instead if another output of this
  // run or a running recording has that name.
  void placeOutput(const std::string& path, const std::function<void()>& place);
  [[nodiscard]] bool force() const { return force_; }
  // Returns the message for an output that exists already.
  [[nodiscard]] std::string alreadyExistsMessage() const;

  [[nodiscard]] const AccessLimit& access() const { return job_.access; }
  // Makes the outputs private. A job calls this if it reads further files, whose permissions it does not know.
  void restrictToOwner() { job_.access = AccessLimit::ownerOnly(); }
  // Makes them private even where they replace a file that others can read, or are standard output.
  void keepSecret() { secret_ = true; }
  [[nodiscard]] bool isSecret() const { return secret_; }
  void warn(const std::string& line) const;

  // If `path` names a further part of a split export, this marks its file with an extended attribute. The user did not
  // choose that name, so even with `force` a later export replaces only a file that has the mark.
  void markIfPart(const std::string& path, int descriptor) const;

  // Returns whether the job writes a file for each frame. Waiting for the disk after each would slow it down, so those
  // files and their folder go to `syncLater`, and the job's end calls `syncPending`.
  [[nodiscard]] bool writesSequence() const;
  void syncLater(const std::string& path);
  void syncPending();

 private:
  using Identity = std::pair<uint64_t, uint64_t>;  // device and inode

  // Holds the state that all guards of one run share.
  struct Run {
    std::set<Identity> inputs;
    std::set<std::string> reserved;
    std::mutex mutex;  // protects `outputs`
    std::set<Identity> outputs;
  };

  void checkExisting(const std::string& path) const;

  bool force_;
  bool derivedNames_;
  bool secret_ = false;
  std::shared_ptr<Run> run_ = std::make_shared<Run>();
  OutputJob job_;
  std::set<std::string> unsynced_;
};

}  // namespace rdv
