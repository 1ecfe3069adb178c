#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

// Formats a tool's description of itself as the text of --help, as a man page and as a Bash completion script.
// CommandLine collects the description, and the build installs the last two.
namespace rdv::cli {

struct FlagHelp {
  std::string names;      // such as "-o,--output"
  std::string valueName;  // empty if the flag takes no value
  std::string help;
  std::string choices;  // the values that the shell offers, separated by spaces
  bool takesFile = false;
  std::string heading;  // is set on the first flag of a section
};

// Says what the tool's positional arguments are, so that the shell can complete them.
enum class ArgumentKind : uint8_t { kFiles, kRdvFiles, kCommand };

using KeyDescriptions =
    std::vector<std::pair<std::string, std::string>>;  // pairs of a key on the keyboard and its effect

struct Manual {
  std::string usage;  // "Usage: TOOL ARGUMENTS", and a sentence on the next line
  std::string examples;
  std::vector<FlagHelp> flags;
  ArgumentKind arguments = ArgumentKind::kFiles;
  KeyDescriptions keys;  // shown only in the man page
};

std::string helpText(const Manual& manual);
std::string manPage(const Manual& manual);
std::string bashCompletion(const Manual& manual);

}  // namespace rdv::cli
