#include "platform/files/output_guard.h"

#include <sys/xattr.h>
#include <unistd.h>

#include "core/advice.h"
#include "core/error_handling.h"
#include "platform/files/file_names.h"
#include "platform/files/file_status.h"
#include "platform/files/folders.h"
#include "platform/files/recording_lock.h"
#include "platform/text.h"

namespace rdv {
namespace {

constexpr const char* kJustWritten = "was just written from another input";
constexpr const char* kBeingRecorded = "is being recorded, and is never overwritten";
constexpr const char* kPartAttribute = "user.rdv.part";
constexpr size_t kMaxUnsyncedFiles = 4096;

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw Error(ErrorKind::kFailed, cause).inFile(outputName(path));
}

}  // namespace

void OutputGuard::protectInput(const std::string& path) {
  if (const auto status = statusOf(path, STDIN_FILENO)) run_->inputs.emplace(status->st_dev, status->st_ino);
}

void OutputGuard::reserve(const std::string& path) { run_->reserved.insert(canonicalPath(path)); }
bool OutputGuard::isReserved(const std::string& path) const { return run_->reserved.contains(canonicalPath(path)); }

OutputGuard OutputGuard::forJob(OutputJob job) const {
  OutputGuard guard = *this;
  guard.job_ = std::move(job);
  return guard;
}

void OutputGuard::check(const std::string& path) const {
  const bool standard = isStandardOutput(path);
  if (standard && isatty(STDOUT_FILENO) != 0) {
    throw Error(ErrorKind::kUsage, "binary data is not written to a terminal" + advise(Advice::kRedirectOutput))
        .inFile(outputName(path));
  }
  const auto status = statusOf(path, STDOUT_FILENO);
  if (!status) {
    // This is also how the system refuses to follow another user's link in a folder such as /tmp.
    if (!standard && errno != ENOENT) throw systemError("write", errno).inFile(path);
    if (!standard && isNameTaken(path)) checkExisting(path);
    return;
  }
  if (S_ISDIR(status->st_mode)) refuse(path, "is a folder");
  const Identity identity{status->st_dev, status->st_ino};
  const bool regular = S_ISREG(status->st_mode);
  if ((regular || S_ISFIFO(status->st_mode)) && run_->inputs.contains(identity)) {
    refuse(path, "is also an input, and is never overwritten");
  }
  if (!regular) return;
  if (standard ? isBeingRecorded(STDOUT_FILENO) : isBeingRecorded(path)) refuse(path, kBeingRecorded);
  if (standard) return;
  const std::lock_guard lock(run_->mutex);
  if (run_->outputs.contains(identity)) refuse(path, kJustWritten);
  checkExisting(path);
}

void OutputGuard::checkExisting(const std::string& path) const {
  if (isPartFileName(path, job_.output) && getxattr(path.c_str(), kPartAttribute, nullptr, 0) < 0) {
    refuse(path, "already exists, and the split export needs its name" + advise(Advice::kMoveOrRenameOutput));
  }
  if (!force_) refuse(path, alreadyExistsMessage());
}

void OutputGuard::placeOutput(const std::string& path, const std::function<void()>& place) {
  const std::lock_guard lock(run_->mutex);
  if (const auto old = statusOf(path, STDOUT_FILENO)) {
    if (run_->outputs.contains({old->st_dev, old->st_ino})) refuse(path, kJustWritten);
    if (isBeingRecorded(path)) refuse(path, kBeingRecorded);
  }
  place();
  if (const auto status = statusOf(path, STDOUT_FILENO)) run_->outputs.emplace(status->st_dev, status->st_ino);
}

std::string OutputGuard::alreadyExistsMessage() const {
  return "already exists" + advise(derivedNames_ ? Advice::kRenameOrOverwrite : Advice::kOverwrite);
}

void OutputGuard::warn(const std::string& line) const {
  if (job_.warn) job_.warn(line);
}

void OutputGuard::markIfPart(const std::string& path, int descriptor) const {
  // Where the file system has no extended attributes, a later export refuses to replace the part.
  if (isPartFileName(path, job_.output)) fsetxattr(descriptor, kPartAttribute, "1", 1, 0);
}

bool OutputGuard::writesSequence() const {
  return fileExtension(job_.output) == ".png" && NumberedName::parse(job_.output);
}

void OutputGuard::syncLater(const std::string& path) {
  unsynced_.insert(path);
  if (unsynced_.size() >= kMaxUnsyncedFiles) syncPending();
}

void OutputGuard::syncPending() {
  for (const std::string& path : std::exchange(unsynced_, {})) syncPath(path);
}

}  // namespace rdv
