#include "cli/edit_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/picture/region_text.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

std::string shellWord(const std::string& text) {
  const auto isPlain = [](unsigned char character) {
    return character < 0x80 && (std::isalnum(character) != 0 ||
                                std::string_view("/._-").find(static_cast<char>(character)) != std::string_view::npos);
  };
  if (std::ranges::all_of(text, isPlain)) return text;
  // A terminal would act on a pasted control character, so such a name is written with the escapes of $'...'.
  const bool escapes = printable(text) != text;
  std::string word = escapes ? "$'" : "'";
  for (const char character : text) {
    if (escapes && !isPlain(character)) {
      word += fmt::format("\\{:03o}", static_cast<uint8_t>(character));
    } else {
      word += character == '\'' ? "'\\''" : std::string(1, character);
    }
  }
  return word + "'";
}

std::string editFlag(const player::Edit& edit) {
  using enum player::EditKind;
  const std::string range = (edit.in.empty() ? "0" : edit.in) + "-" + edit.out;
  if (edit.kind == kCut) return "--cut " + range;
  if (edit.kind == kKeep) return "--keep " + range;
  if (edit.kind == kCrop) return "--crop " + regionText(edit.region);
  return "--mask " + regionText(edit.region) + (edit.in.empty() && edit.out.empty() ? "" : "@" + range);
}

}  // namespace

std::string editCommand(const player::Edit& edit) {
  return fmt::format("rdvenc {} {} -o {}", shellWord(edit.input), editFlag(edit), shellWord(edit.output));
}

}  // namespace rdv::cli
