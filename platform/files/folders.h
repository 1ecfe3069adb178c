#pragma once

#include <cstddef>
#include <string>

#include "platform/files/file_access.h"

// Changes what folders hold, and makes that last through a power cut. Errors name the path.
namespace rdv {

// Waits until the disk has the bytes of a file, or the names in a folder.
void syncPath(const std::string& path);

// Renames a file unless the new name is taken. If it returns false, errno has the cause.
bool renameIfFree(const std::string& from, const std::string& to);

// Creates and syncs whatever is missing of a folder and its parents, within the limit. The innermost `mirroredLevels`
// of them stand for `sourceFolder` and its parents, and are no more open than those either.
void makeFolders(const std::string& folder, const AccessLimit& limit, const std::string& sourceFolder = {},
                 size_t mirroredLevels = 0);

}  // namespace rdv
