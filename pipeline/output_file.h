#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "pipeline/interruption.h"

namespace rdv {

// "-", or another name of the same descriptor.
bool isStandardOutput(const std::string& path);
// A pipe, a socket or a device: something that cannot be read twice. "-" is standard input.
bool isStream(const std::string& path);

// Absolute and without links, as far as it exists.
std::string plainPath(const std::string& path);

// Whether a process is writing this file in place. A recording of an idle screen shows no other sign of life.
bool isBeingRecorded(int descriptor);

// Which files one run of a tool may write. Files are known by their identity, so links change nothing. Safe on any
// thread, once the inputs are protected and the names reserved.
class OutputGuard {
 public:
  // With `derivedNames` the user did not name the outputs, so a file in their way may be one that is worth keeping.
  explicit OutputGuard(bool force, bool derivedNames = false) : force_(force), derivedNames_(derivedNames) {}

  void protectInput(const std::string& path);
  // For one job's output, so that no other takes the name for a further file.
  void reserve(const std::string& path) { reserved_.insert(plainPath(path)); }
  [[nodiscard]] bool isReserved(const std::string& path) const { return reserved_.contains(plainPath(path)); }
  // Runs `place`, which gives an output that name, unless another output of this run has it.
  void placeOutput(const std::string& path, const std::function<void()>& place);

  // Throws an Error that names `path` unless it may be written.
  void check(const std::string& path) const;
  [[nodiscard]] bool force() const { return force_; }
  // Why an existing file is not written.
  [[nodiscard]] const char* existsText() const;

 private:
  using Identity = std::pair<uint64_t, uint64_t>;  // device and inode

  bool force_;
  bool derivedNames_;
  std::set<Identity> inputs_;
  std::set<std::string> reserved_;
  mutable std::mutex mutex_;
  std::set<Identity> outputs_;
};

enum class Placement : uint8_t {
  kBeside,   // under a hidden name until `commit`; removed if that never comes
  kInPlace,  // under its own name, and kept whatever happens
};

// Standard output, FIFOs and devices are always written in place. Errors name the file.
class OutputFile {
 public:
  OutputFile(const std::string& path, Placement placement, OutputGuard& guard, Interruption& interruption);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::string& name() const { return name_; }  // for messages
  [[nodiscard]] int descriptor() const { return descriptor_; }
  // Where the bytes written so far can be read; empty if they cannot.
  [[nodiscard]] const std::string& readablePath() const { return readable_; }
  // Whether `commit` would put it in the place of a file that is not empty.
  [[nodiscard]] bool replacesData() const { return replacesData_; }

  // Waits until the disk has the bytes, where there is a disk.
  void sync() const;
  // Ends the writing, and reports the errors that some file systems keep until now. `commit` implies it.
  void close();
  void commit();

 private:
  void openBeside(const std::string& path);
  void renameIntoPlace() const;

  std::string name_;
  OutputGuard& guard_;
  Interruption& interruption_;
  std::string target_;  // the path with its symbolic links followed
  std::string readable_;
  int descriptor_ = -1;
  bool partial_ = false;
  bool replacesData_ = false;
};

}  // namespace rdv
