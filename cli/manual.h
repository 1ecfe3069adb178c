#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

// What a tool says about itself, in three forms.
namespace rdv::cli {

struct FlagText {
  std::string names;      // "-o,--output"
  std::string valueName;  // empty if it takes none
  std::string help;
  std::string choices;  // with spaces between
  bool takesFile = false;
};

// What the arguments that are no flags name.
enum class Arguments : uint8_t { kFiles, kRdvFiles, kCommand };

using KeyTexts = std::vector<std::pair<std::string, std::string>>;  // a key, and what it does

struct Manual {
  std::string usage;  // "Usage: TOOL ARGUMENTS", and a sentence on the next line
  std::string examples;
  std::vector<FlagText> flags;
  Arguments arguments = Arguments::kFiles;
  KeyTexts keys;  // only for the man page
};

std::string helpText(const Manual& manual);
std::string manPage(const Manual& manual);
std::string bashCompletion(const Manual& manual);

}  // namespace rdv::cli
