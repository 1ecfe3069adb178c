#include "codec/screen/tables.h"

#include <string_view>

namespace rdv::screen {
namespace {

// A string for each context, with a base-32 digit for each token's level. Missing digits are 0.
constexpr std::array<std::string_view, kContexts> kStartLevels{
#include "codec/screen/start_levels.inc"
};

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
