#include "tests/reference/tables.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace rdv::reference {
namespace {

// A row of the specification's table of families.
struct Row {
  int first;
  int contexts;
  int tokens;
};
constexpr std::array<Row, 13> kFamilies{{{0, 288, 32},
                                         {288, 22, 32},
                                         {310, 10, 32},
                                         {320, 4, 32},
                                         {324, 12, 32},
                                         {336, 76, 10},
                                         {412, 14, 14},
                                         {426, 4, 16},
                                         {430, 625, 4},
                                         {1055, 65, 4},
                                         {1120, 54, 2},
                                         {1174, 72, 4},
                                         {1246, 32, 3}}};

constexpr std::array<std::string_view, kContexts> kStartLevels{
#include "../../codec/screen/format/start_levels.inc"
};

int levelWeight(int level) {
  if (level <= 0) return 1;  // below 0 only in a damaged stream
  return level % 2 == 1 ? 2 << (level - 1) / 2 : 3 << (level / 2 - 1);
}

std::vector<Table> makeStartTables() {
  std::vector<Table> tables;
  for (int context = 0; context < kContexts; ++context) {
    std::vector<int> levels;
    for (const char digit : kStartLevels[context]) levels.push_back(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    tables.push_back(makeTable(context, levels));
  }
  return tables;
}

}  // namespace

int contextNumber(Family family, int context) {
  const Row& row = kFamilies[static_cast<size_t>(family)];
  if (context < 0 || context >= row.contexts) throw std::out_of_range("a context outside its family");
  return row.first + context;
}

int tokenCount(int contextNumber) {
  for (const Row& row : kFamilies) {
    if (contextNumber < row.first + row.contexts) return row.tokens;
  }
  throw std::out_of_range("a context outside all families");
}

Table makeTable(int contextNumber, std::vector<int> levels) {
  const int tokens = tokenCount(contextNumber);
  levels.resize(tokens);
  int weights = 0;
  for (const int level : levels) weights += levelWeight(level);

  std::vector<int> frequencies;
  int missing = 4096;
  for (const int level : levels) {
    frequencies.push_back(1 + levelWeight(level) * (4096 - tokens) / weights);
    missing -= frequencies.back();
  }
  frequencies[std::ranges::max_element(levels) - levels.begin()] += missing;

  Table table;
  for (int t = 0; t < tokens; ++t) table.start[t + 1] = static_cast<uint16_t>(table.start[t] + frequencies[t]);
  return table;
}

const std::vector<Table>& startTables() {
  static const std::vector<Table> tables = makeStartTables();
  return tables;
}

}  // namespace rdv::reference
