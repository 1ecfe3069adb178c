#include "cli/tasks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "media/input/demux/file_content.h"
#include "media/input/demux/image_sequence.h"
#include "media/input/source.h"
#include "pipeline/read/rdv_file.h"
#include "platform/files/file_names.h"
#include "platform/files/output_file.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kVideoExtensions = std::to_array<std::string_view>(
    {".3gp", ".apng", ".asf",   ".avi",  ".dv",  ".flv", ".gif",  ".h264", ".hevc", ".ivf", ".m2ts",
     ".m4v", ".mkv",  ".mjpeg", ".mjpg", ".mov", ".mp4", ".mpeg", ".mpg",  ".mts",  ".mxf", ".nut",
     ".ogv", ".qt",   ".rm",    ".rmvb", ".ts",  ".vob", ".webm", ".wmv",  ".y4m"});

bool isFolder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_directory(path, ignored);
}

Task taskForFile(const std::string& input) { return {.input = input, .name = fs::path(input).filename()}; }

struct FolderListing {
  std::vector<Task> tasks;
  std::vector<PassedOver> passedOver;
  size_t subfolders = 0;  // those that were not entered because -r was not given
};

// Adds the entries of `folder` to the listing. `name` is its path relative to the folder that the user named.
void addFolder(const fs::path& folder, const fs::path& name, const FolderRule& rule, FolderListing& listing) {
  std::error_code failure;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
    entries.push_back(*entry);
  }
  if (failure) listing.tasks.push_back({.input = folder, .error = systemError("list the folder", failure.value())});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const fs::path leaf = entry.path().filename();
    std::optional<std::string> reason;
    if (leaf.native().starts_with('.')) {
      reason = "hidden";
    } else if (!entry.is_directory(failure)) {
      reason = rule.whyNot(entry.path());
      if (!reason) listing.tasks.push_back({.input = entry.path(), .name = name / leaf, .inFolder = true});
    } else if (entry.is_symlink(failure)) {
      reason = "a link to a folder";
    } else if (rule.recursive) {
      addFolder(entry.path(), name / leaf, rule, listing);
    } else {
      ++listing.subfolders;
    }
    if (reason) listing.passedOver.push_back({entry.path(), *reason});
  }
}

// Returns the path without its extension. An image sequence also loses its number, so "shots/f%05d.png" gives
// "shots/f", and "shots/%d.png" gives "shots/frames".
std::string pathStem(const std::string& path, bool isSequence) {
  const std::optional<NumberedName> pattern = isSequence ? NumberedName::parse(path) : std::nullopt;
  if (!pattern) return fs::path(path).replace_extension();
  std::string stem = pattern->withoutNumber();
  stem.erase(std::min(stem.size(), stem.rfind('.')));
  stem.erase(stem.find_last_not_of("-_ ") + 1);
  return stem.empty() || stem.ends_with('/') ? stem + "frames" : stem;
}

// If several inputs map to one output, all but the first get an error. That holds in a run with --skip-existing too.
void refuseSharedOutputs(std::vector<Task>& tasks) {
  std::map<std::string, std::string> owners;
  for (Task& task : tasks) {
    if (task.error) continue;
    const auto [owner, first] = owners.try_emplace(canonicalPath(task.output), task.input);
    if (first) continue;
    task.error = Error(ErrorKind::kFailed, task.output + " is the output of another input, " + owner->second);
  }
}

}  // namespace

std::vector<Task> tasksForFiles(const std::vector<std::string>& inputs) {
  std::vector<Task> tasks(inputs.size());
  std::ranges::transform(inputs, tasks.begin(), taskForFile);
  return tasks;
}

std::vector<Task> tasksForFilesAndFolders(const std::vector<std::string>& inputs, const FolderRule& rule) {
  std::vector<Task> tasks;
  for (const std::string& input : inputs) {
    if (!isFolder(input)) {
      tasks.push_back(taskForFile(input));
      continue;
    }
    FolderListing listing;
    addFolder(input, {}, rule, listing);
    const size_t subfolders = listing.subfolders;
    const std::string hint =
        fmt::format("-r also takes its {}", subfolders == 1 ? "subfolder" : fmt::format("{} subfolders", subfolders));
    if (listing.tasks.empty()) {
      const std::string cause = fmt::format("is a folder with no {}{}", rule.noun, subfolders > 0 ? "; " + hint : "");
      listing.tasks.push_back({.input = input, .error = Error(ErrorKind::kFailed, cause)});
    } else if (subfolders > 0) {
      listing.tasks.front().notice = fmt::format("{}: only the files directly in it are taken; {}", input, hint);
    }
    listing.tasks.front().passedOver = std::move(listing.passedOver);
    std::ranges::move(listing.tasks, std::back_inserter(tasks));
  }
  return tasks;
}

std::map<std::string, std::string> pairWithSources(std::vector<Task>& tasks, const std::string& folder,
                                                   const FolderRule& rule) {
  FolderListing listing;
  addFolder(folder, {}, rule, listing);
  std::multimap<std::string, const Task*> byStem;
  for (const Task& source : listing.tasks) {
    if (source.error) throw Error(*source.error).inFile(source.input);
    byStem.emplace(pathStem(source.name, false), &source);
  }
  std::map<std::string, std::string> sources;
  std::set<const Task*> paired;
  for (Task& task : tasks) {
    // If several sources have the same stem, rdvenc has encoded only the first.
    const auto source = byStem.lower_bound(pathStem(task.name, false));
    if (source != byStem.end() && source->first == pathStem(task.name, false)) {
      sources[task.input] = source->second->input;
      paired.insert(source->second);
    } else if (!task.error) {
      task.error = Error(ErrorKind::kFailed, "has no source of the same name in " + folder);
    }
  }
  if (std::ranges::none_of(tasks, &Task::inFolder)) return sources;
  std::ranges::move(listing.passedOver, std::back_inserter(tasks.front().passedOver));
  for (const Task& source : listing.tasks) {
    if (paired.contains(&source)) continue;
    tasks.push_back(
        {.input = source.input, .error = Error(ErrorKind::kMismatch, "has no .rdv file among those checked")});
  }
  return sources;
}

std::optional<std::string> whyNotVideo(const std::string& path) {
  std::error_code ignored;
  // Only regular files are probed, because reading from a FIFO would take its bytes away.
  const bool regular = fs::is_regular_file(path, ignored);
  if (regular && isRdvFile(path)) return "an .rdv file";
  switch (regular ? probeFileContent(path) : FileContent::kUnknown) {
    case FileContent::kVideo:
      return std::nullopt;
    case FileContent::kStillImage:
      return "a still image";
    case FileContent::kSound:
      return "sound";
    case FileContent::kText:
      return "text";
    case FileContent::kPlaylist:
      return "a playlist";
    case FileContent::kUnknown:
      break;
  }
  // A file that is named like a video is accepted, so that its job fails and says why.
  return hasVideoExtension(path) ? std::nullopt : std::optional("not recognised as a video");
}

std::optional<std::string> whyNotRawVideo(const std::string& path) {
  return hasVideoExtension(path) ? std::nullopt : std::optional("not named like a video");
}

std::optional<std::string> whyNotRdv(const std::string& path) {
  return hasRdvExtension(path) ? std::nullopt : std::optional("not an .rdv file");
}

bool hasVideoExtension(const std::string& path) {
  return std::ranges::count(kVideoExtensions, fileExtension(path)) > 0;
}

bool hasRdvExtension(const std::string& path) { return fileExtension(path) == ".rdv"; }

bool isFolderName(const std::string& output) { return output.ends_with('/') || isFolder(output); }

void assignOutputs(std::vector<Task>& tasks, const std::optional<std::string>& output, std::string_view suffix) {
  if (output && output->empty()) throw Error(ErrorKind::kUsage, "the name after -o is empty");
  if (output && !isFolderName(*output)) {
    if (tasks.size() > 1) throw Error(ErrorKind::kUsage, "several inputs need a folder, as in -o out/");
    tasks.front().output = *output;
    return;
  }
  for (Task& task : tasks) {
    if (task.input == "-")
      throw Error(ErrorKind::kUsage, "standard input has no name to take; name the output with -o");
    if (task.error) continue;
    std::string stem = pathStem(output ? task.name : task.input, isImageSequence(task.input));
    // A suffix with "%" makes the name a pattern for numbered files, so any "%" in the stem must be escaped.
    if (suffix.find('%') != std::string_view::npos) stem = NumberedName::escaped(stem);
    stem += suffix;
    task.output = output ? (fs::path(*output) / stem).string() : stem;
    task.outputIsDerived = true;
    task.makeFolder = output.has_value();
  }
  refuseSharedOutputs(tasks);
}

}  // namespace rdv::cli
