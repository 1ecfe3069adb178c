#include "platform/files/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "core/error_handling.h"
#include "platform/files/file_io.h"
#include "platform/files/folders.h"
#include "platform/text.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinkDepth = 40;  // the same limit as in Linux

// Resolves a chain of symbolic links. Unlike canonicalPath, it also follows a link whose target does not exist yet.
std::string followLinks(fs::path path) {
  for (int depth = 0; depth < kMaxLinkDepth; ++depth) {
    std::error_code notLink;
    const fs::path next = fs::read_symlink(path, notLink);
    if (notLink) return path;
    path = path.parent_path() / next;
  }
  throw systemError("write", ELOOP);
}

int checked(int descriptor) {
  if (descriptor < 0) throw systemError("write", errno);
  return descriptor;
}

std::string hiddenNameBeside(const fs::path& path) {
  std::random_device random;
  return path.parent_path() / fmt::format(".rdv-{:08x}{:08x}.part", random(), random());
}

// The file is also opened for reading, so that a recording can be copied after its file has been deleted.
int createNew(const std::string& path, mode_t mode) {
  return checked(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Placement placement, OutputGuard& guard, Interruption& interruption)
    : name_(outputName(path)), placement_(placement), guard_(guard), interruption_(interruption) {
  guard_.check(path);
  try {
    if (isStandardOutput(path)) {
      descriptor_ = checked(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
      const bool redirected = FileSource(descriptor_).size().has_value();
      if (guard_.isSecret() && redirected) fchmod(descriptor_, S_IRUSR | S_IWUSR);
    } else if (isStream(path)) {
      descriptor_ = checked(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    } else {
      create(path);
    }
    if (placement == Placement::kOnCommit) return;
    lock_.emplace(descriptor_);
    if (hidden_ && (placement == Placement::kAtOnce || !replacesData_)) startRecording();
  } catch (Error& error) {
    discard();
    error.inFile(name_);
    throw;
  }
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::probe(const std::string& path, OutputGuard& guard, Interruption& interruption) {
  // Opening a FIFO would wait for its reader, and closing it would end that reader.
  if (isStandardOutput(path) || isStream(path)) return guard.check(path);
  const OutputFile trial(path, Placement::kOnCommit, guard, interruption);
}

void OutputFile::create(const std::string& path) {
  target_ = followLinks(path);
  const auto old = statusOf(target_, STDOUT_FILENO);
  // Renaming would ignore the old file's write protection.
  if (old && access(target_.c_str(), W_OK) != 0) throw systemError("write", errno);
  // A file that replaces another starts out private, and gets the old one's permissions below.
  const bool isPrivate = old || placement_ != Placement::kOnCommit || guard_.isSecret();
  const AccessLimit limit = isPrivate ? AccessLimit::ownerOnly() : guard_.access();
  const mode_t mode = limit.fileMode(parentFolder(target_));
  readable_ = hiddenNameBeside(target_);
  interruption_.addPartial(readable_, [&] { descriptor_ = createNew(readable_, mode); });
  hidden_ = true;
  replacesData_ = old && old->st_size > 0;
  guard_.markIfPart(path, descriptor_);
  if (old && !guard_.isSecret()) copyOwnership(target_, descriptor_);
}

void OutputFile::takeName() {
  const auto rename = [&] {
    if (guard_.force() ? std::rename(readable_.c_str(), target_.c_str()) == 0 : renameIfFree(readable_, target_))
      return;
    // Another process may have made the file meanwhile.
    throw errno == EEXIST ? Error(ErrorKind::kFailed, guard_.alreadyExistsMessage()) : systemError("write", errno);
  };
  inFile(name_, [&] { interruption_.dropPartial(readable_, rename); });
  hidden_ = false;
  readable_ = target_;
}

void OutputFile::startRecording() {
  guard_.placeOutput(target_, [&] {
    recorded_.emplace(target_, guard_);
    try {
      if (placement_ == Placement::kAtOnce && replacesData_) recorded_->setOldFileAside();
      takeName();
    } catch (const Error&) {
      recorded_.reset();
      throw;
    }
  });
  recorded_->watch(descriptor_);
}

void OutputFile::checkpoint() {
  if (hidden_ && placement_ == Placement::kOnCheckpoint) {
    sync();
    startRecording();
  }
  if (recorded_ && inFile(name_, [&] { return recorded_->keepOnDisk(descriptor_); })) lock_.emplace(descriptor_);
}

void OutputFile::rewrite(const std::function<void(int descriptor)>& fill) {
  checkpoint();
  const std::string path = recorded_.value().path();
  const std::string hidden = hiddenNameBeside(path);
  Descriptor next;
  interruption_.addPartial(hidden, [&] { next = {createNew(hidden, S_IRUSR | S_IWUSR), "write"}; });
  try {
    copyOwnership(path, next.get());
    fill(next.get());
    FileSink(next.get()).sync();
    interruption_.dropPartial(hidden, [&] { checked(std::rename(hidden.c_str(), path.c_str())); });
  } catch (...) {
    interruption_.dropPartial(hidden, [&] { unlink(hidden.c_str()); });
    throw;
  }
  checked(dup3(next.get(), descriptor_, O_CLOEXEC));
  lock_.emplace(descriptor_);
  recorded_->watch(descriptor_);
}

void OutputFile::sync() const {
  inFile(name_, [&] { FileSink(descriptor_).sync(); });
}

// Returns whether the sync can be put off until the end of an image sequence. A file that replaces another must be on
// the disk before the old one goes, so it cannot wait.
bool OutputFile::syncsLater() const { return hidden_ && !replacesData_ && guard_.writesSequence(); }

void OutputFile::close() {
  if (descriptor_ < 0) return;
  if (placement_ != Placement::kOnCommit) checkpoint();
  if (syncsLater()) {
    FileSink(descriptor_).startSync();
  } else {
    sync();
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) throw systemError("write", errno).inFile(name_);
}

void OutputFile::commit() {
  close();
  if (recorded_) inFile(name_, [&] { recorded_->finish(); });
  lock_.reset();
  if (!hidden_) return;
  const bool later = syncsLater();
  guard_.placeOutput(target_, [&] { takeName(); });
  if (later) guard_.syncLater(target_);
  guard_.writesSequence() ? guard_.syncLater(parentFolder(target_)) : syncPath(parentFolder(target_));
}

void OutputFile::discard() noexcept {
  recorded_.reset();
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
  if (std::exchange(hidden_, false)) interruption_.dropPartial(readable_, [&] { unlink(readable_.c_str()); });
}

}  // namespace rdv
