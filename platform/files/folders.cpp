#include "platform/files/folders.h"

#include <cstdio>

#include "core/error_handling.h"
#include "platform/files/descriptor.h"
#include "platform/files/file_status.h"

namespace rdv {

void syncPath(const std::string& path) {
  const int opened = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // A folder with write permission but no read permission cannot be opened, so only a global sync reaches it.
  if (opened < 0 && errno == EACCES) return sync();
  // A program that takes outputs away as they appear leaves nothing to sync.
  if (opened < 0 && errno == ENOENT) return;
  inFile(path, [&] {
    const Descriptor descriptor(opened, "write");
    if (fsync(descriptor.get()) != 0 && errno != EINVAL && errno != ENOTSUP) throw systemError("write", errno);
  });
}

bool renameIfFree(const std::string& from, const std::string& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // Not every file system can check and rename in one step.
  if (!isNameTaken(to)) return std::rename(from.c_str(), to.c_str()) == 0;
  errno = EEXIST;
  return false;
}

void makeFolders(const std::string& folder, const AccessLimit& limit, const std::string& sourceFolder,
                 size_t mirroredLevels) {
  const std::string parent = parentFolder(folder);
  if (!isNameTaken(parent) && parent != folder) {
    makeFolders(parent, limit, parentFolder(sourceFolder), mirroredLevels > 0 ? mirroredLevels - 1 : 0);
  }
  AccessLimit own = limit;
  if (mirroredLevels > 0) own.addSource(sourceFolder);
  if (mkdir(folder.c_str(), own.folderMode(parent)) == 0) return syncPath(parent);
  const int cause = errno;
  const std::optional<FileStatus> status = statusOf(folder, STDOUT_FILENO);
  if (status && S_ISDIR(status->st_mode)) return;
  throw systemError("make the folder", cause == EEXIST ? ENOTDIR : cause).inFile(folder);
}

}  // namespace rdv
