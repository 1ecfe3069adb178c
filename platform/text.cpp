#include "platform/text.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ctime>
#include <filesystem>
#include <optional>

#include "core/strings.h"
#include "core/time.h"

namespace rdv {
namespace {

struct Utf8Character {
  size_t bytes = 1;
  std::optional<uint32_t> code;  // the code point; empty for a byte that is not valid UTF-8
};

// Decodes the first character of UTF-8 text. The number of leading ones in the first byte is the length of the
// sequence.
Utf8Character decodeFirstCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t bytes = std::countl_one(lead);
  if (bytes == 0) return {1, lead};
  if (bytes == 1 || bytes > std::min<size_t>(4, text.size())) return {};
  uint32_t code = lead & 0x7fU >> bytes;
  for (const char byte : text.substr(1, bytes - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    code = code << 6 | (byte & 0x3f);
  }
  // This is the smallest code point for each length. Overlong forms, surrogates and values beyond Unicode are invalid.
  constexpr std::array<uint32_t, 5> kMin{0, 0, 0x80, 0x800, 0x10000};
  const bool valid = code >= kMin[bytes] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return valid ? Utf8Character{bytes, code} : Utf8Character{};
}

// Returns true for the C0 and C1 controls, DEL, the line and paragraph separators, and the bidirectional embeddings,
// overrides and isolates, which can reverse the rest of a line.
bool isControl(uint32_t code) {
  return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string fileExtension(const std::string& path) {
  return lowerCase(std::filesystem::path(path).extension().native());
}

std::string formatByteCount(uint64_t bytes) {
  constexpr double kStep = 1000;
  if (static_cast<double>(bytes) < kStep) return fmt::format("{} bytes", bytes);
  auto value = static_cast<double>(bytes) / kStep;
  std::string_view units = "kMGTPE";
  for (; units.size() > 1 && value >= kStep - 0.5; units.remove_prefix(1)) value /= kStep;
  return fmt::format("{:.3g} {}B", value, units.front());
}

std::string formatDuration(double seconds) {
  const auto whole = static_cast<int64_t>(std::clamp(seconds + 0.5, 0.0, 1e12));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string formatUtc(int64_t microseconds) {
  constexpr int64_t kMillion = 1'000'000;
  const int64_t fraction = (microseconds % kMillion + kMillion) % kMillion;
  const std::tm utc = fmt::gmtime(static_cast<std::time_t>(rescaleDown(microseconds, kMicrosecondTimeBase, {1, 1})));
  // The year is printed apart, because fmt's %Y would pad it to four digits.
  return fmt::format("{}-{:%m-%dT%H:%M:%S}.{:06}Z", 1900 + utc.tm_year, utc, fraction);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Utf8Character character = decodeFirstCharacter(text);
    const std::string_view bytes = text.substr(0, character.bytes);
    if (character.code && !isControl(*character.code)) {
      result += bytes;
    } else {
      for (const char byte : bytes) result += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
    }
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::string printableJson(std::string_view json) {
  std::string result;
  while (!json.empty()) {
    const Utf8Character character = decodeFirstCharacter(json);
    const bool control = character.code && isControl(*character.code);
    result += control ? fmt::format("\\u{:04x}", *character.code) : std::string(json.substr(0, character.bytes));
    json.remove_prefix(character.bytes);
  }
  return result;
}

}  // namespace rdv
