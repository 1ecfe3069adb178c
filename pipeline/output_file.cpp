#include "pipeline/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>

#include "pipeline/errors.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;
using Lock = struct flock;

constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kPermissionBits = 0777;
constexpr int kMaxLinkDepth = 40;
constexpr const char* kJustWritten = "was just written from another input";

std::optional<Status> statusOf(const std::string& path, int standardDescriptor) {
  Status status{};
  if ((path == "-" ? fstat(standardDescriptor, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return status;
}

// Unlike a canonical path, this also follows a link whose target does not exist yet.
std::string followLinks(fs::path path) {
  for (int depth = 0; depth < kMaxLinkDepth; ++depth) {
    std::error_code notLink;
    const fs::path next = fs::read_symlink(path, notLink);
    if (notLink) return path;
    path = path.parent_path() / next;
  }
  throw systemError("write", ELOOP);
}

// On a byte that no file reaches, since some network file systems keep readers from what is locked.
Lock recordingLock() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = INT64_MAX - 1, .l_len = 1}; }

int openForWriting(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | flags, kNewFileMode);
  if (descriptor < 0) throw systemError("write", errno);
  return descriptor;
}

}  // namespace

bool isStandardOutput(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

bool isStream(const std::string& path) {
  const auto status = statusOf(path, STDIN_FILENO);
  return status && !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode);
}

std::string plainPath(const std::string& path) {
  std::error_code failure;
  const fs::path plain = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : plain.native();
}

bool isBeingRecorded(int descriptor) {
  Lock lock = recordingLock();
  return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void OutputGuard::protectInput(const std::string& path) {
  if (const auto status = statusOf(path, STDIN_FILENO)) inputs_.emplace(status->st_dev, status->st_ino);
}

void OutputGuard::placeOutput(const std::string& path, const std::function<void()>& place) {
  const std::lock_guard lock(mutex_);
  if (const auto old = statusOf(path, STDOUT_FILENO); old && outputs_.contains({old->st_dev, old->st_ino})) {
    throw Error(Fault::kFailed, kJustWritten).inFile(path);
  }
  place();
  if (const auto status = statusOf(path, STDOUT_FILENO)) outputs_.emplace(status->st_dev, status->st_ino);
}

void OutputGuard::check(const std::string& path) const {
  const auto refuse = [&](Fault fault, const char* cause) { throw Error(fault, cause).inFile(outputName(path)); };
  const bool standard = isStandardOutput(path);
  if (standard && isatty(STDOUT_FILENO) != 0) {
    refuse(Fault::kUsage, "binary data is not written to a terminal; redirect it, or name a file with -o");
  }
  const auto status = statusOf(path, STDOUT_FILENO);
  if (!status) return;
  if (S_ISDIR(status->st_mode)) refuse(Fault::kFailed, "is a folder");
  const Identity identity{status->st_dev, status->st_ino};
  const bool regular = S_ISREG(status->st_mode);
  if ((regular || S_ISFIFO(status->st_mode)) && inputs_.contains(identity)) {
    refuse(Fault::kFailed, "is also an input, and is never overwritten");
  }
  if (!regular || standard) return;
  const std::lock_guard lock(mutex_);
  if (outputs_.contains(identity)) refuse(Fault::kFailed, kJustWritten);
  if (!force_) refuse(Fault::kFailed, existsText());
}

const char* OutputGuard::existsText() const {
  return derivedNames_ ? "already exists; -o names another output, or -f overwrites it"
                       : "already exists; -f overwrites it";
}

OutputFile::OutputFile(const std::string& path, Placement placement, OutputGuard& guard, Interruption& interruption)
    : name_(outputName(path)), guard_(guard), interruption_(interruption) {
  guard_.check(path);
  try {
    if (isStandardOutput(path)) {
      descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
      if (descriptor_ < 0) throw systemError("write", errno);
    } else if (isStream(path)) {
      descriptor_ = openForWriting(path, 0);
    } else if (placement == Placement::kInPlace) {
      readable_ = target_ = followLinks(path);
      descriptor_ = openForWriting(target_, O_CREAT | (guard_.force() ? O_TRUNC : O_EXCL));
      const Lock lock = recordingLock();
      fcntl(descriptor_, F_OFD_SETLK, &lock);  // only a hint, which a file system may refuse
    } else {
      openBeside(path);
    }
  } catch (Error& error) {
    throw error.inFile(name_);
  }
}

void OutputFile::openBeside(const std::string& path) {
  target_ = followLinks(path);
  const auto old = statusOf(target_, STDOUT_FILENO);
  // Renaming would ignore the old file's write protection.
  if (old && access(target_.c_str(), W_OK) != 0) throw systemError("write", errno);
  if (!old && errno == ENAMETOOLONG) throw systemError("write", errno);
  std::random_device random;
  readable_ = fs::path(target_).parent_path() / fmt::format(".rdv-{:08x}{:08x}.part", random(), random());
  interruption_.addPartial(readable_, [&] { descriptor_ = openForWriting(readable_, O_CREAT | O_EXCL); });
  partial_ = true;
  replacesData_ = old && old->st_size > 0;
  // File systems without permissions refuse this, and lose nothing by it.
  if (old) fchmod(descriptor_, old->st_mode & kPermissionBits);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (partial_) interruption_.dropPartial(readable_, [&] { unlink(readable_.c_str()); });
}

void OutputFile::sync() const {
  if (readable_.empty() || fdatasync(descriptor_) == 0 || errno == EINVAL) return;
  throw systemError("write", errno).inFile(name_);
}

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) {
    throw systemError("write", errno).inFile(name_);
  }
}

void OutputFile::renameIntoPlace() const {
  if (!guard_.force()) {
    // Another process may have made the file meanwhile. Not every file system can check and rename in one step.
    if (renameat2(AT_FDCWD, readable_.c_str(), AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) == 0) return;
    if (access(target_.c_str(), F_OK) == 0) throw Error(Fault::kFailed, guard_.existsText()).inFile(name_);
  }
  if (std::rename(readable_.c_str(), target_.c_str()) != 0) throw systemError("write", errno).inFile(name_);
}

void OutputFile::commit() {
  close();
  if (target_.empty()) return;
  guard_.placeOutput(target_, [&] {
    if (partial_) interruption_.dropPartial(readable_, [&] { renameIntoPlace(); });
  });
  partial_ = false;
  readable_ = target_;
}

}  // namespace rdv
