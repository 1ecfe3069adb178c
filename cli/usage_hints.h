#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Commands that are well formed but cannot be what was meant, and the words that set them right.
namespace rdv::cli {

// For a tool that writes .rdv. Throws ErrorKind::kUsage if the value of -o is named like another format.
void refuseForeignName(const std::optional<std::string>& output);

// For a command without -o. Throws ErrorKind::kUsage if the second of two inputs is missing and is named like an
// output.
void refuseOutputAsInput(const std::vector<std::string>& inputs,
                         const std::function<bool(const std::string&)>& namesOutput);

// The one of `known` that `flag` is most likely a slip for, or nothing.
std::string nearestFlag(const std::string& flag, const std::vector<std::string>& known);

// As it would be typed into a shell.
std::string commandText(const std::string& tool, std::span<const char* const> arguments);

}  // namespace rdv::cli
