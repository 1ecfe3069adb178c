#include "codec/screen/format/tables.h"

#include <string_view>

namespace rdv::screen {
namespace {

// The file has a string for each context, with a base-32 digit for each token's level. Missing digits are 0.
constexpr auto kStartLevels = std::to_array<std::string_view>({
#include "codec/screen/format/start_levels.inc"
});
static_assert(kStartLevels.size() == kContexts, "start_levels.inc must have one string for each context");

constexpr bool startLevelsFit() {
  for (int context = 0; context < kContexts; ++context) {
    const std::string_view digits = kStartLevels[context];
    if (std::ssize(digits) > placeOfContext(context).tokens) return false;
    for (const char digit : digits) {
      if ((digit < '0' || digit > '9') && (digit < 'a' || digit > 'v')) return false;
    }
  }
  return true;
}
static_assert(startLevelsFit(), "a string in start_levels.inc is too long, or has a digit outside 0-9 and a-v");

Tables buildStartTables() {
  Tables tables{};
  for (int context = 0; context < kContexts; ++context) {
    Levels levels{};
    for (size_t i = 0; const char digit : kStartLevels[context]) {
      levels[i++] = static_cast<uint8_t>(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    const ContextPlace place = placeOfContext(context);
    buildTable(levels, place, &tables.ends[place.entry]);
  }
  return tables;
}

}  // namespace

const Tables& startTables() {
  static const Tables kTables = buildStartTables();
  return kTables;
}

}  // namespace rdv::screen
