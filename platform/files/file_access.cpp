#include "platform/files/file_access.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "core/error.h"
#include "platform/files/file_names.h"
#include "platform/files/file_status.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

// Linux keeps a POSIX ACL in these extended attributes.
constexpr const char* kAccessAcl = "system.posix_acl_access";
constexpr const char* kDefaultAcl = "system.posix_acl_default";
constexpr int kGroupShift = 3;  // the position of the group's bits in a mode

bool hasAttribute(const std::string& path, const char* name) { return getxattr(path.c_str(), name, nullptr, 0) > 0; }

// Returns whether the group bits of a new file in this folder will apply to that group and to nobody else. A file gets
// the group of its folder or of its creator, depending on the folder's set-group-ID bit and on mount options.
bool newFilesBelongTo(gid_t group, const std::string& folder) {
  const std::optional<FileStatus> status = statusOf(folder, STDIN_FILENO);
  return status && status->st_gid == group && ((status->st_mode & S_ISGID) != 0 || getegid() == group) &&
         !hasAttribute(folder, kDefaultAcl);
}

void copyAcl(const std::string& replaced, int descriptor) {
  std::string acl(XATTR_SIZE_MAX, 0);
  const ssize_t bytes = getxattr(replaced.c_str(), kAccessAcl, acl.data(), acl.size());
  if (bytes <= 0) {
    fremovexattr(descriptor, kAccessAcl);  // The new file may have inherited one from its folder.
  } else if (fsetxattr(descriptor, kAccessAcl, acl.data(), bytes, 0) != 0) {
    throw systemError("keep the ACL of the existing file", errno);
  }
}

}  // namespace

AccessLimit AccessLimit::ownerOnly() {
  AccessLimit limit;
  limit.group_ = limit.others_ = 0;
  return limit;
}

void AccessLimit::addSource(const std::string& path) {
  const std::optional<NumberedName> pattern = NumberedName::parse(path);
  if (!pattern || statusOf(path, STDIN_FILENO)) return addFile(path);
  std::error_code failure;
  for (fs::directory_iterator entry(parentFolder(path), failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (pattern->numberIn(fs::path(path).replace_filename(entry->path().filename()))) addFile(entry->path());
  }
  if (failure) *this = ownerOnly();
}

void AccessLimit::addFile(const std::string& path) {
  const std::optional<FileStatus> status = statusOf(path, STDIN_FILENO);
  if (!status || !(S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)) ||
      hasAttribute(path == "-" ? "/dev/stdin" : path, kAccessAcl)) {
    *this = ownerOnly();
    return;
  }
  AccessLimit source;
  source.group_ &= status->st_mode >> kGroupShift;
  source.others_ &= status->st_mode;
  if (groupId_.value_or(status->st_gid) != status->st_gid) {
    forgetGroup();
    source.forgetGroup();
  }
  groupId_ = status->st_gid;
  group_ &= source.group_;
  others_ &= source.others_;
}

// Makes the limit safe under any group. A user may then count as a member or as one of the others, so both classes keep
// only the permissions that both had.
void AccessLimit::forgetGroup() { group_ = others_ = group_ & others_; }

mode_t AccessLimit::fileMode(const std::string& parent) const {
  AccessLimit limit = *this;
  if (groupId_ && group_ != others_ && !newFilesBelongTo(*groupId_, parent)) limit.forgetGroup();
  return S_IRUSR | S_IWUSR | limit.group_ << kGroupShift | limit.others_;
}

mode_t AccessLimit::folderMode(const std::string& parent) const {
  const mode_t mode = fileMode(parent);
  return mode | (mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2;  // Whoever may read it may also enter it.
}

void copyOwnership(const std::string& replaced, int descriptor) {
  FileStatus old{};
  FileStatus created{};
  if (stat(replaced.c_str(), &old) != 0 || fstat(descriptor, &created) != 0) throw systemError("write", errno);
  if ((old.st_uid != created.st_uid || old.st_gid != created.st_gid) &&
      fchown(descriptor, old.st_uid, old.st_gid) != 0) {
    throw Error(ErrorKind::kFailed,
                "cannot be replaced without changing its owner or group; remove it, or name another output");
  }
  copyAcl(replaced, descriptor);
  // A file system without permissions refuses this, and loses nothing by it.
  fchmod(descriptor, old.st_mode & ACCESSPERMS);
}

}  // namespace rdv
