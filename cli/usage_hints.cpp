#include "cli/usage_hints.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>
#include <utility>

#include "cli/tasks.h"
#include "media/output/sink.h"
#include "media/output/sound_sink.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

// Returns the Levenshtein distance: the fewest letters that must be added, dropped or replaced to turn `from` into
// `to`. It keeps only one row of the usual table.
size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string shellQuote(std::string_view word) {
  const auto needsNoQuotes = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, needsNoQuotes)) return std::string(word);
  std::string text = "'";
  for (const char letter : word) letter == '\'' ? text += R"('\'')" : text += letter;
  return text + "'";
}

}  // namespace

void refuseOtherFormatName(const std::optional<std::string>& output) {
  if (!output || isFolderName(*output)) return;
  const bool isExport = sinkKindOfPath(*output) || soundKindOfPath(*output);
  if (!isExport && !hasVideoExtension(*output)) return;
  const std::string exportCommand = isExport ? "rdvdec FILE.rdv -o " + shellQuote(*output) : "rdvdec";
  throw Error(ErrorKind::kUsage, fmt::format("would hold rdv data, not {}; write an .rdv file, and export that with {}",
                                             fileExtension(*output), exportCommand))
      .inFile(*output);
}

void refuseOutputAsInput(const std::vector<std::string>& inputs,
                         const std::function<bool(const std::string&)>& looksLikeOutput) {
  if (inputs.size() != 2) return;
  const std::string& last = inputs.back();
  std::error_code ignored;
  if (std::filesystem::symlink_status(last, ignored).type() != std::filesystem::file_type::not_found) return;
  if (!last.ends_with('/') && !looksLikeOutput(last)) return;
  throw Error(ErrorKind::kUsage, "there is no such input; to write it, give -o " + shellQuote(last)).inFile(last);
}

std::string nearestFlag(const std::string& flag, const std::vector<std::string>& known) {
  // Up to two typing errors are tolerated. In a short flag it is only one, as two would turn it into almost any other.
  constexpr size_t kShortFlagLength = 6;                          // including the dashes
  size_t bestDistance = flag.size() <= kShortFlagLength ? 2 : 3;  // a match must be closer than this
  std::string nearest;
  for (const std::string& name : known) {
    const size_t distance = name.starts_with(flag) ? 1 : editDistance(flag, name);
    if (distance >= bestDistance) continue;
    bestDistance = distance;
    nearest = name;
  }
  return nearest;
}

std::string commandText(const std::string& tool, std::span<const char* const> arguments) {
  std::string text = tool;
  for (const char* argument : arguments) text.append(" ").append(shellQuote(argument));
  return text;
}

}  // namespace rdv::cli
