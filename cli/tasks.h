#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "pipeline/report.h"

// From the names in a command to the files that are read and written.
namespace rdv::cli {

struct Task {
  std::string input;
  std::string name;                    // under an output folder, such as "sub/clip.mkv"
  std::string output;                  // empty where nothing is written
  bool derived = false;                // the user did not choose the output's name
  bool makeFolder = false;             // of the output
  bool inFolder = false;               // the user named its folder, and not the input
  std::optional<Error> error;          // known before any work
  std::string notice;                  // about its folder, to be printed before any work
  std::vector<PassedOver> passedOver;  // what its folder holds besides the inputs; the folder's first task has the list
};

// Returns why a file in a folder is no input, or nothing if it is one.
using FolderFilter = std::optional<std::string> (*)(const std::string& path);

std::optional<std::string> whyNotVideo(const std::string& path);     // by its content
std::optional<std::string> whyNotRawVideo(const std::string& path);  // by its extension, as bare frames have no header
std::optional<std::string> whyNotRdv(const std::string& path);       // by its extension

struct FolderRule {
  FolderFilter whyNot = nullptr;
  const char* what = nullptr;  // what a file that is taken is called
  bool recursive = false;
};

std::vector<Task> tasksOf(const std::vector<std::string>& inputs);
// A folder stands for the files in it that the rule takes, in the order of their names.
std::vector<Task> tasksWithFolders(const std::vector<std::string>& inputs, const FolderRule& rule);

// Finds each .rdv file's source in the folder, by the name that rdvenc gives its output, and returns the sources by
// input. A file without a source gets an error. If a whole folder of .rdv files is checked, so does a source without
// one.
std::map<std::string, std::string> pairWithSources(std::vector<Task>& tasks, const std::string& folder,
                                                   const FolderRule& rule);

// Both go by the extension. No .rdv file counts as a video.
bool namesVideo(const std::string& path);
bool namesRdv(const std::string& path);
// Whether the value of -o ends in a slash or names an existing folder.
bool namesFolder(const std::string& output);

// `output` is the value of -o. Names that are derived from inputs end in `ending`, such as ".rdv". Throws
// ErrorKind::kUsage.
void assignOutputs(std::vector<Task>& tasks, const std::optional<std::string>& output, std::string_view ending);

}  // namespace rdv::cli
