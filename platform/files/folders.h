#pragma once

#include <cstddef>
#include <string>

#include "platform/files/file_access.h"

// Creates folders, renames files and syncs both, so that outputs survive a power cut. Errors name the path.
namespace rdv {

// Waits until the disk has the bytes of a file, or the names in a folder.
void syncPath(const std::string& path);

// Renames a file unless the new name is taken. If it returns false, errno has the cause.
bool renameIfFree(const std::string& from, const std::string& to);

// Creates and syncs whatever is missing of a folder and its parents, with permissions within the limit. Where the
// output mirrors a tree of sources, the innermost `mirroredLevels` folders correspond to `sourceFolder` and its
// parents, and also get no more permissions than those.
void makeFolders(const std::string& folder, const AccessLimit& limit, const std::string& sourceFolder = {},
                 size_t mirroredLevels = 0);

}  // namespace rdv
