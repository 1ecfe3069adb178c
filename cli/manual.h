#pragma once

#include <string>
#include <vector>

// What a tool says about itself, in three forms.
namespace rdv::cli {

struct FlagText {
  std::string names;      // "-o,--output"
  std::string valueName;  // empty if it takes none
  std::string help;
  std::string choices;  // with spaces between
};

struct Manual {
  std::string usage;  // "Usage: TOOL ARGUMENTS", and a sentence on the next line
  std::string examples;
  std::vector<FlagText> flags;
};

std::string helpText(const Manual& manual);
std::string manPage(const Manual& manual);
std::string bashCompletion(const Manual& manual);

}  // namespace rdv::cli
