#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

// Answers questions about paths without opening them, for the jobs and the code that writes their outputs.
namespace rdv {

using FileStatus = struct stat;

// Calls stat(), which follows links. The path "-" stands for `standardDescriptor`. If the result is empty, errno has
// the cause.
std::optional<FileStatus> statusOf(const std::string& path, int standardDescriptor);

// Returns whether the path is "-" or another name for standard output.
bool isStandardOutput(const std::string& path);
// Returns whether the path is a pipe, a socket or a device, which cannot be read twice. "-" is standard input.
bool isStream(const std::string& path);
// Returns whether anything has this name, even a symbolic link that leads nowhere.
bool isNameTaken(const std::string& path);

// Returns the path as an absolute one without links, as far as it exists.
std::string canonicalPath(const std::string& path);
// Returns the folder that holds the path, which is "." for a bare name.
std::string parentFolder(const std::string& path);

}  // namespace rdv
