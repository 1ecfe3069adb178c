#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Catches common mistakes on the command line, such as a forgotten -o or a misspelt flag, and tells the user how to
// correct them.
namespace rdv::cli {

// Throws ErrorKind::kUsage if the value of -o has the extension of another format. Tools that write .rdv call it.
void refuseOtherFormatName(const std::optional<std::string>& output);

// Throws ErrorKind::kUsage if the second of two inputs does not exist and is named like an output. Tools call it when
// -o is not given.
void refuseOutputAsInput(const std::vector<std::string>& inputs,
                         const std::function<bool(const std::string&)>& looksLikeOutput);

// Returns the known flag that `flag` most likely misspells or abbreviates, or an empty string if none is close.
std::string nearestFlag(const std::string& flag, const std::vector<std::string>& known);

// Returns the command as it would be typed into a shell.
std::string commandText(const std::string& tool, std::span<const char* const> arguments);

}  // namespace rdv::cli
