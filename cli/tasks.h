#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "pipeline/report.h"

// Turns the names on a command line into tasks: it expands folders into the files in them, and chooses an output name
// for each input. The tools call this before runBatch.
namespace rdv::cli {

// One input, and the output that it is written to.
struct Task {
  std::string input;
  std::string name;                    // the path to use under an output folder, such as "sub/clip.mkv"
  std::string output;                  // empty if nothing is written
  bool outputIsDerived = false;        // the user did not choose the output's name
  bool makeFolder = false;             // the output's folder is created if it is missing
  bool inFolder = false;               // the user named the input's folder, not the input itself
  std::optional<Error> error;          // a failure that is known before any work starts
  std::string notice;                  // a remark on the input's folder, printed before any work starts
  std::vector<PassedOver> passedOver;  // the folder's entries that are not inputs; only in its first task
};

// Returns why a file in a folder is not an input, or nothing if it is one.
using FolderFilter = std::optional<std::string> (*)(const std::string& path);

std::optional<std::string> whyNotVideo(const std::string& path);     // judges by the content
std::optional<std::string> whyNotRawVideo(const std::string& path);  // judges by the extension; raw video has no header
std::optional<std::string> whyNotRdv(const std::string& path);       // judges by the extension

// Says which files of a folder are inputs.
struct FolderRule {
  FolderFilter whyNot = nullptr;
  const char* noun = nullptr;  // what messages call such a file, such as "video"
  bool recursive = false;
};

// Returns one task for each input, without looking into folders.
std::vector<Task> tasksForFiles(const std::vector<std::string>& inputs);
// Does the same, but replaces a folder by the files in it that the rule accepts, in the order of their names.
std::vector<Task> tasksForFilesAndFolders(const std::vector<std::string>& inputs, const FolderRule& rule);

// Finds the source of each .rdv file in `folder`, by the name that rdvenc gives its output, and returns a map from each
// task's input to its source. A task without a source gets an error. If a whole folder of .rdv files is checked, a
// failing task is also added for each source that has no .rdv file.
std::map<std::string, std::string> pairWithSources(std::vector<Task>& tasks, const std::string& folder,
                                                   const FolderRule& rule);

// These judge by the name alone. ".rdv" does not count as a video's extension.
bool hasVideoExtension(const std::string& path);
bool hasRdvExtension(const std::string& path);
// Returns whether the value of -o ends in a slash or names an existing folder.
bool isFolderName(const std::string& output);

// Sets the output of each task. `output` is the value of -o, if that was given. Names that are derived from inputs end
// in `suffix`, such as ".rdv". Throws ErrorKind::kUsage.
void assignOutputs(std::vector<Task>& tasks, const std::optional<std::string>& output, std::string_view suffix);

}  // namespace rdv::cli
